fdtd_layer(cpu PUBLIC fdtd_plan PRIVATE OpenMP::OpenMP_CXX)
