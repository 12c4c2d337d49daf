#pragma once

#include "solver/mesh/layers.hpp"

namespace fdtd::mesh {

/// Whether a sample lies in or on a barrier that later layers have left there.
bool is_in_barrier(Stack stack, std::span<const Place> places, const Vec3& spacing, Barrier barrier);

/// The medium without smoothing: that of the topmost layer, other than pec, that the sample lies in or on.
Medium medium_at_point(Stack stack, std::span<const Place> places, const Vec3& spacing, Component c);

}  // namespace fdtd::mesh
