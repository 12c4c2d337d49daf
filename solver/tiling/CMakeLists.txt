fdtd_layer(tiling PUBLIC fdtd_plan PRIVATE OpenMP::OpenMP_CXX)
