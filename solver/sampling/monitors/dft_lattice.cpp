#include "solver/sampling/monitors/dft_lattice.hpp"

#include "solver/sampling/own_side.hpp"

namespace fdtd {

PointsByMetal points_by_metal(const Problem& problem, const DftLattice& lattice, Component c) {
  const Grid& grid = problem.grid;
  const Box stencil = lattice.first_point.box();
  if (stencil.size() == 1) return {};
  const Metal metal(problem);
  if (!metal.is_near(lattice.samples())) return {};

  PointsByMetal found;
  const Box points{{}, lattice.shape};
  for_each_sample(points, [&](Index3 index) {
    Vec3 point = lattice.origin;
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      if (index[axis] > 0) point[axis] = grid.coordinate(c, axis, stencil.lo[axis] + index[axis]);
    }
    if (auto weights = own_side_weights(metal, c, point)) found.emplace(points.offset(index), std::move(*weights));
  });
  return found;
}

}  // namespace fdtd
