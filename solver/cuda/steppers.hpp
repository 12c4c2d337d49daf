#pragma once

#include <memory>

#include "solver/cuda/block_shape.hpp"
#include "solver/plan/plan.hpp"
#include "solver/stepping/stepper.hpp"
#include "solver/tiling/gpu_limits.hpp"

// The GPU kernels. In a build without CUDA, they throw.
namespace fdtd {

std::unique_ptr<Stepper> make_cuda_global_with(const std::shared_ptr<const Plan>& plan, BlockShape block);
std::unique_ptr<Stepper> make_cuda_shared_with(const std::shared_ptr<const Plan>& plan, BlockShape block);
std::unique_ptr<Stepper> make_cuda_texture_with(const std::shared_ptr<const Plan>& plan, BlockShape block);

/// The same three with the default shape of block.
inline std::unique_ptr<Stepper> make_cuda_global(const std::shared_ptr<const Plan>& plan) {
  return make_cuda_global_with(plan, {});
}
inline std::unique_ptr<Stepper> make_cuda_shared(const std::shared_ptr<const Plan>& plan) {
  return make_cuda_shared_with(plan, {});
}
inline std::unique_ptr<Stepper> make_cuda_texture(const std::shared_ptr<const Plan>& plan) {
  return make_cuda_texture_with(plan, {});
}

std::unique_ptr<Stepper> make_cuda_blocked(const std::shared_ptr<const Plan>& plan);

/// cuda/blocked as it would run on a smaller GPU.
std::unique_ptr<Stepper> make_cuda_blocked_within(const std::shared_ptr<const Plan>& plan, const GpuLimits& limits);

}  // namespace fdtd
