#pragma once

#include <span>

#include "solver/stepping/pass.hpp"

namespace fdtd {

/// Half a step over a box, in place: the plain loops from which both CPU kernels are made.
/// The rows of `box` start and end on multiples of `row_alignment`. `level` counts the steps of the pass.
template <class Real>
void sweep(const Pass<Real>& pass, Half half, std::span<const Feature> features, int level, const Box& box);

/// What one feature does within a box.
template <class Real>
void act(const Pass<Real>& pass, const Feature& feature, int level, const Box& box);

}  // namespace fdtd
