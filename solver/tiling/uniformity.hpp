#pragma once

#include "solver/plan/plan.hpp"

namespace fdtd {

/// Whether a box lies within the stored samples, and each gain is the same all over it.
bool has_uniform_gains(const Plan& plan, const Box& box);

}  // namespace fdtd
