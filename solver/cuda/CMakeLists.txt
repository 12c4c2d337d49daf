fdtd_layer(cuda PUBLIC fdtd_plan)
