fdtd_layer(lattice PUBLIC fdtd_model)
