// cuda/blocked: many steps for each trip through main memory. This file picks the schedule that suits a plan.
#include "solver/cuda/blocked/resident_2d_schedule.cuh"
#include "solver/cuda/blocked/schedule_3d.cuh"
#include "solver/cuda/blocked/tiled_schedule.cuh"
#include "solver/cuda/schedules.cuh"
#include "solver/cuda/steppers.hpp"

namespace fdtd {
namespace {

template <class Real, bool MayStayResident>
std::unique_ptr<Schedule<Real>> make_blocked_schedule(Gpu& gpu, const Plan& plan) {
  const GpuLimits limits{gpu.info().multiprocessors, gpu.info().shared_memory - static_shared_bytes, MayStayResident};
  if (plan.model() == Model::maxwell3d) return make_schedule_3d<Real>(gpu, plan, limits);
  if (const auto tiling = make_resident_tiling(plan, limits)) {
    return std::make_unique<Resident2dSchedule<Real>>(gpu, plan, *tiling);
  }
  return std::make_unique<TiledSchedule<Real>>(gpu, plan, limits);
}

template <bool MayStayResident>
GpuKernel blocked_kernel() {
  return {make_blocked_schedule<float, MayStayResident>, make_blocked_schedule<double, MayStayResident>};
}

}  // namespace

std::unique_ptr<Stepper> make_cuda_blocked(const std::shared_ptr<const Plan>& plan) {
  return make_gpu_stepper(plan, blocked_kernel<true>());
}

std::unique_ptr<Stepper> make_cuda_blocked_within(const std::shared_ptr<const Plan>& plan, const GpuLimits& limits) {
  GpuInfo info = gpu_in_use();
  info.multiprocessors = std::min(info.multiprocessors, limits.multiprocessors);
  info.shared_memory = std::min(info.shared_memory, limits.shared_memory);
  return make_gpu_stepper(plan, limits.may_stay_resident ? blocked_kernel<true>() : blocked_kernel<false>(), info);
}

}  // namespace fdtd
