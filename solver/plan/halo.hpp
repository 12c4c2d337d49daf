#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver/plan/plan.hpp"

namespace fdtd {

/// Samples of one state array that cross between two ranks, and their place in the message.
struct HaloBlock {
  Box box;
  Strides state;
  Strides message;
};

/// The messages to, or from, both sides, one after the other in one buffer.
struct HaloMessages {
  std::vector<HaloBlock> blocks;
  std::array<std::int64_t, 2> samples{};  // by side

  std::int64_t size() const { return samples[0] + samples[1]; }
};

struct Halo {
  HaloMessages outgoing;
  HaloMessages incoming;
};

/// Agrees with the neighbours on what crosses after each pass of `depth` steps.
Halo negotiate_halo(const Plan& plan, int depth);

}  // namespace fdtd
