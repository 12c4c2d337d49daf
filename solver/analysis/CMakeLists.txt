fdtd_layer(analysis PUBLIC fdtd_plan PRIVATE OpenMP::OpenMP_CXX fmt::fmt Eigen3::Eigen)
