#pragma once

#include <span>

#include "solver/cpu/trapezoids.hpp"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// The same as a `sweep` of each half over its box. A `fused_sweep` takes the *core*, where the two
/// boxes agree and no layer or source comes between the halves.
template <class Real>
void step_tile(const Pass<Real>& pass, std::span<const Feature> features, int level, const StepBoxes& boxes);

}  // namespace fdtd
