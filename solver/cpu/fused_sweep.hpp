#pragma once

#include "solver/stepping/pass.hpp"

namespace fdtd {

/// A whole step of Maxwell's equations over a box in one loop, with losses but without features.
///
/// H reads only the E at and above it, and E only the H at and below it. So a box, be it one vector, can take both
/// halves of a step at once, provided that the samples below it have taken theirs and those above it have not.
template <class Real>
void fused_sweep(const Pass<Real>& pass, const Box& box);

}  // namespace fdtd
