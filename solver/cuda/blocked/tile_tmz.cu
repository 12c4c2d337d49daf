#include "solver/cuda/blocked/tile_2d.cuh"

namespace fdtd {

template BlockedKernel<float> kernel_2d<Model::tmz, float>(int rows);
template BlockedKernel<double> kernel_2d<Model::tmz, double>(int rows);

}  // namespace fdtd
