#pragma once

#include "solver/cuda/machine.cuh"
#include "solver/stepping/schedule.hpp"

namespace fdtd {

/// What a GPU kernel is: a way to make its schedule in each precision.
struct GpuKernel {
  std::unique_ptr<Schedule<float>> (*in_float32)(Gpu&, const Plan&);
  std::unique_ptr<Schedule<double>> (*in_float64)(Gpu&, const Plan&);
};

template <template <Model, class> class KernelSchedule>
GpuKernel gpu_kernel() {
  return {make_schedule<KernelSchedule, Gpu, float>, make_schedule<KernelSchedule, Gpu, double>};
}

std::unique_ptr<Stepper> make_gpu_stepper(const std::shared_ptr<const Plan>& plan, const GpuKernel& kernel);

}  // namespace fdtd
