#pragma once

#include "solver/plan/plan.hpp"

namespace fdtd {

/// Whether a box lies within the stored samples, and each gain is the same all over it.
bool has_uniform_gains(const Plan& plan, const Box& box);

struct LossyBricks {
  int count = 0;
  int most_poles = 0;
};

/// Those that meet a box of a string or a 2D grid.
LossyBricks count_lossy_bricks(const Plan& plan, const Box& box);

}  // namespace fdtd
