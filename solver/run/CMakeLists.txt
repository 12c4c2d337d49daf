fdtd_layer(run PUBLIC fdtd_analysis fdtd_cpu fdtd_cuda PRIVATE OpenMP::OpenMP_CXX Threads::Threads fmt::fmt)
