fdtd_layer(mesh PUBLIC fdtd_lattice PRIVATE OpenMP::OpenMP_CXX fmt::fmt)
