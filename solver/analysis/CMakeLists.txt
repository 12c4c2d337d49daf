fdtd_layer(analysis PUBLIC fdtd_sampling PRIVATE OpenMP::OpenMP_CXX fmt::fmt Eigen3::Eigen)
# Threads share whole tasks, so that no sum depends on how many they are.
target_compile_definitions(fdtd_analysis PRIVATE EIGEN_DONT_PARALLELIZE)
