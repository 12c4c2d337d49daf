fdtd_layer(cuda SOURCES without_cuda.cpp PUBLIC fdtd_stepping)
