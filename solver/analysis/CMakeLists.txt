fdtd_layer(analysis PUBLIC fdtd_sampling PRIVATE OpenMP::OpenMP_CXX fmt::fmt Eigen3::Eigen)
