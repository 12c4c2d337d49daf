fdtd_layer(modes PUBLIC fdtd_mesh PRIVATE fmt::fmt)
