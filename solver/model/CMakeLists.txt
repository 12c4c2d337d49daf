fdtd_layer(model PUBLIC fdtd_core PRIVATE fmt::fmt)
