#include "solver/cuda/blocked/resident_2d.cuh"

namespace fdtd {

template ResidentKernel<float> resident_kernel_2d<Model::tez, float>(int rows, bool is_graded);
template ResidentKernel<double> resident_kernel_2d<Model::tez, double>(int rows, bool is_graded);

}  // namespace fdtd
