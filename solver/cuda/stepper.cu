#include "solver/cuda/schedules.cuh"
#include "solver/stepping/machine_stepper.hpp"

namespace fdtd {

std::unique_ptr<Stepper> make_gpu_stepper(const std::shared_ptr<const Plan>& plan, const GpuKernel& kernel) {
  enter_gpu();
  auto gpu = std::make_unique<Gpu>(gpu_in_use());
  if (plan->precision == Precision::float32) {
    return std::make_unique<MachineStepper<Gpu, float>>(plan, std::move(gpu), kernel.in_float32);
  }
  return std::make_unique<MachineStepper<Gpu, double>>(plan, std::move(gpu), kernel.in_float64);
}

}  // namespace fdtd
