if(NOT FDTD_CUDA)
  fdtd_layer(cuda SOURCES without_cuda.cpp PUBLIC fdtd_stepping fdtd_tiling)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu)
fdtd_layer(cuda SOURCES ${sources} PUBLIC fdtd_stepping fdtd_tiling PRIVATE ${CMAKE_DL_LIBS})
