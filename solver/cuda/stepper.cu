#include "solver/cuda/schedules.cuh"
#include "solver/stepping/machine_stepper.hpp"

namespace fdtd {

std::unique_ptr<Stepper> make_gpu_stepper(const std::shared_ptr<const Plan>& plan, const GpuKernel& kernel,
                                          const GpuInfo& info) {
  enter_gpu();
  auto gpu = std::make_unique<Gpu>(info);
  const auto assemble = [&]<class Real>(std::unique_ptr<Schedule<Real>> schedule) -> std::unique_ptr<Stepper> {
    return std::make_unique<MachineStepper<Gpu, Real>>(plan, std::move(gpu), std::move(schedule));
  };
  if (plan->precision == Precision::float32) return assemble(kernel.in_float32(*gpu, *plan));
  return assemble(kernel.in_float64(*gpu, *plan));
}

}  // namespace fdtd
