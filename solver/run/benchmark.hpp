#pragma once

#include <optional>
#include <string>

#include "solver/run/executor.hpp"

namespace fdtd {

struct KernelTiming {
  std::string kernel;  // such as cpu/reference
  std::optional<BlockShape> block;
  std::string device;
  Step steps = 0;
  double seconds = 0;
  std::string refusal;  // why it could not be timed; else empty

  double seconds_per_step() const { return seconds / static_cast<double>(steps); }
};

/// Times a kernel on `job`, after one pass to warm up, for as many steps as the job has or for about
/// `budget` seconds.
KernelTiming time_kernel(const Job& job, Executor& executor, const Kernel& kernel, double budget);

}  // namespace fdtd
