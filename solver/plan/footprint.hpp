#pragma once

#include <cstdint>
#include <span>

#include "solver/model/problem.hpp"
#include "solver/plan/layout.hpp"
#include "solver/sampling/monitors/taps.hpp"

namespace fdtd {

/// The bytes that a plan and its stepper take, predicted without meshing more than a sample.
struct Footprint {
  std::int64_t state = 0;         // one copy
  std::int64_t coefficients = 0;  // on the host, and again on a GPU
  std::int64_t buffers = 0;       // of sources and monitors, and scratch
};

Footprint predict_footprint(const Problem& problem, std::span<const Tap> taps, Precision precision, const Share& share);

/// The steps in a batch: enough to hide the work between batches, and few enough for its buffers to stay small.
int steps_per_batch(const Layout& layout, std::int64_t bytes_per_step);

}  // namespace fdtd
