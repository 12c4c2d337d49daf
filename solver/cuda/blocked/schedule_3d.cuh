#pragma once

#include <memory>

#include "solver/cuda/machine.cuh"
#include "solver/stepping/schedule.hpp"
#include "solver/tiling/partition.hpp"

// The two forms of cuda/blocked in 3D.
namespace fdtd {

template <class Real>
std::unique_ptr<Schedule<Real>> make_resident_3d(Gpu& gpu, const Plan& plan, const Partition& partition);

template <class Real>
std::unique_ptr<Schedule<Real>> make_streamed_3d(Gpu& gpu, const Plan& plan, const GpuLimits& limits);

/// A grid stays on the chip if it fits, and otherwise streams through it.
template <class Real>
std::unique_ptr<Schedule<Real>> make_schedule_3d(Gpu& gpu, const Plan& plan, const GpuLimits& limits) {
  if (const auto partition = partition_grid(plan, limits)) return make_resident_3d<Real>(gpu, plan, *partition);
  return make_streamed_3d<Real>(gpu, plan, limits);
}

}  // namespace fdtd
