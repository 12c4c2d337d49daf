fdtd_layer(physics PUBLIC fdtd_core)
