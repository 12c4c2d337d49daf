#include "solver/cuda/blocked/streamed_3d.cuh"

namespace fdtd {

template std::unique_ptr<Schedule<double>> make_streamed_3d(Gpu&, const Plan&, const GpuLimits&);

}  // namespace fdtd
