fdtd_layer(plan PUBLIC fdtd_sampling fdtd_physics PRIVATE OpenMP::OpenMP_CXX fmt::fmt)
