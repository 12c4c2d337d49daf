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

}  // namespace fdtd
