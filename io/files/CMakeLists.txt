fdtd_layer(files PUBLIC fdtd_core PRIVATE fmt::fmt)
