#include "solver/cuda/blocked/resident_2d.cuh"

namespace fdtd {

template ResidentKernel<float> resident_kernel_2d<Model::tmz, float>(int rows);
template ResidentKernel<double> resident_kernel_2d<Model::tmz, double>(int rows);

}  // namespace fdtd
