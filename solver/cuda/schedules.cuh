#pragma once

#include "solver/cuda/machine.cuh"
#include "solver/stepping/schedule.hpp"

namespace fdtd {

/// Makes a kernel's schedule for the model of a plan.
template <template <Model, class> class KernelSchedule, class Real>
std::unique_ptr<Schedule<Real>> make_schedule(Gpu& gpu, const Plan& plan) {
  return with_model(plan.model(), [&](auto model) -> std::unique_ptr<Schedule<Real>> {
    return std::make_unique<KernelSchedule<decltype(model)::value, Real>>(gpu, plan);
  });
}

/// What a GPU kernel is: a way to make its schedule in each precision.
struct GpuKernel {
  std::unique_ptr<Schedule<float>> (*in_float32)(Gpu&, const Plan&);
  std::unique_ptr<Schedule<double>> (*in_float64)(Gpu&, const Plan&);
};

template <template <Model, class> class KernelSchedule>
GpuKernel gpu_kernel() {
  return {make_schedule<KernelSchedule, float>, make_schedule<KernelSchedule, double>};
}

/// `info` is what the kernel may count on.
std::unique_ptr<Stepper> make_gpu_stepper(const std::shared_ptr<const Plan>& plan, const GpuKernel& kernel,
                                          const GpuInfo& info = gpu_in_use());

}  // namespace fdtd
