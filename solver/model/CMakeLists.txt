fdtd_layer(model PUBLIC fdtd_core PRIVATE Eigen3::Eigen fmt::fmt)
