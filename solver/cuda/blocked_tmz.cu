#include "solver/cuda/blocked_2d.cuh"

namespace fdtd {

template BlockedKernel<float> sheet_kernel<Model::tmz, float>(int rows);
template BlockedKernel<double> sheet_kernel<Model::tmz, double>(int rows);

}  // namespace fdtd
