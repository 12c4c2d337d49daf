#pragma once

#include <cstdint>
#include <vector>

#include "solver/plan/tiling.hpp"

// Finds where coefficients repeat, so that a kernel need not load them again.
namespace fdtd {

/// Whether a box lies within the stored samples, and each gain is the same all over it.
bool has_uniform_gains(const Plan& plan, const Box& box);

/// For each stored plane, the run of planes that have the same gains within the x and y range of `box`.
std::vector<PlaneRun> equal_planes(const Plan& plan, const Box& box);

/// The offset in the tables of the coefficients that a zone has all over a box, if it has; else `TileFeature::varies`,
/// or `TileFeature::idle` if they are all 0. Samples in metal, whose field is 0, do not count.
std::int64_t uniform_relaxation(const Plan& plan, const Feature& zone, const Box& box);

}  // namespace fdtd
