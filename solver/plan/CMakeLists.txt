fdtd_layer(plan PUBLIC fdtd_model fdtd_physics PRIVATE OpenMP::OpenMP_CXX fmt::fmt Eigen3::Eigen)
