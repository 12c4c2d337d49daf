cmake_minimum_required(VERSION 3.25)
project(fdtd VERSION 0.1.0 DESCRIPTION "Fast finite-difference time-domain wave solver" LANGUAGES C CXX)

option(FDTD_CUDA "Build the CUDA kernels, if nvcc is found" ON)
option(FDTD_MPI "Let one run use several MPI ranks" OFF)
option(FDTD_TESTS "Build the tests" ON)
option(FDTD_WERROR "Make compiler warnings errors" OFF)

include(cmake/Compilers.cmake)
include(cmake/Layers.cmake)

add_subdirectory(solver)
add_subdirectory(io)
add_subdirectory(app)
include(cmake/Install.cmake)
if(FDTD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
