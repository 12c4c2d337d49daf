#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "solver/cuda/runtime.cuh"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Carries snapshots to pinned host memory on a stream of its own, while stepping goes on.
class FrameCarrier {
 public:
  FrameCarrier();

  /// `fill` queues work on `stream` that writes the frame into GPU memory.
  std::unique_ptr<PendingFrame> capture(cudaStream_t stream, std::int64_t bytes,
                                        const std::function<void(void*)>& fill);

  struct Pool;

 private:
  std::shared_ptr<Pool> pool_;  // frames may outlive the carrier
};

}  // namespace fdtd
