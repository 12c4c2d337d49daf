fdtd_layer(cpu PUBLIC fdtd_stepping PRIVATE OpenMP::OpenMP_CXX)
# Vectors never cross a call: the functions that take them are always inlined.
target_compile_options(fdtd_cpu PRIVATE -Wno-psabi)
