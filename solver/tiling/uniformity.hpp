#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/tile_shape.hpp"

// Finds where coefficients repeat, so that a kernel need not load them again.
namespace fdtd {

/// Whether a box lies within the stored samples, and each gain is the same all over it.
bool has_uniform_gains(const Plan& plan, const Box& box);

/// For each stored plane, the run of planes that have the same gains within the x and y range of `box`.
std::vector<PlaneRun> equal_planes(const Plan& plan, const Box& box);

inline constexpr std::int64_t varying_relaxation = -1;
inline constexpr std::int64_t no_relaxation = -2;

/// The offset in the tables of the coefficients that a zone has all over a box in one plane, if it has; else
/// `varying_relaxation`, or `no_relaxation` if they are all 0. Samples in metal, whose field is 0, do not count.
std::int64_t uniform_relaxation(const Plan& plan, const Feature& zone, const Box& box);

struct UniformPlanes {
  PlaneRun planes;
  std::int64_t relaxation = varying_relaxation;
};

/// The longest run of a box's planes that share one `uniform_relaxation`, other than a varying one. It may be empty.
UniformPlanes longest_uniform_planes(const Plan& plan, const Feature& zone, const Box& box);

}  // namespace fdtd
