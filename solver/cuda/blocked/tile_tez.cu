#include "solver/cuda/blocked/tile_2d.cuh"

namespace fdtd {

template BlockedKernel<float> kernel_2d<Model::tez, float>(int rows, bool is_graded);
template BlockedKernel<double> kernel_2d<Model::tez, double>(int rows, bool is_graded);

}  // namespace fdtd
