#pragma once

#include <map>
#include <vector>

#include "solver/lattice/weights.hpp"
#include "solver/model/problem.hpp"

namespace fdtd {

/// The points at which a dft monitor reports a component: its own samples within the region. Along an axis where the
/// region has no size, or holds none of them, there is one point, interpolated at the region's middle.
struct DftLattice {
  Vec3 origin{};
  Vec3 start{};  // the same, in cells
  Index3 shape{1, 1, 1};
  BoxWeights first_point{};  // the others follow a sample apart

  Box samples() const { return {first_point.box().lo, first_point.box().hi + shape - Index3{1, 1, 1}}; }
};

inline DftLattice dft_lattice(const Grid& grid, const Region& region, Component c) {
  DftLattice lattice;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const Extent extent = extent_of(grid, region, axis);
    const double shift = grid.shift(c, axis);
    const AxisWeights inside = enclosed_weights(extent, shift);
    const double position = inside.values.empty() ? (extent.low + extent.high) / 2 : inside.first + shift;
    lattice.origin[axis] = grid.coordinate_at(axis, position);
    lattice.start[axis] = position;
    lattice.shape[axis] = inside.values.empty() ? 1 : inside.end() - inside.first;
    lattice.first_point.axes[axis] = point_weights(grid, c, axis, position);
  }
  return lattice;
}

/// The points whose weights metal makes differ from `first_point`'s, by their place in the lattice, x fastest.
using PointsByMetal = std::map<std::int64_t, std::vector<double>>;
PointsByMetal points_by_metal(const Problem& problem, const DftLattice& lattice, Component c);

}  // namespace fdtd
