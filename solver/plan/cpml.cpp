#include "solver/plan/cpml.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/physics/yee.hpp"

namespace fdtd {
namespace {

// The layer stretches its axis by s = 1 + sigma / (alpha - i omega), with sigma = sigma_max depth^3.5.
// A wave that crosses a cell where sigma is largest loses this many nepers.
constexpr double deepest_attenuation = 3.6;
// alpha falls from this many radians per crossing of the grid to 0 at the wall. It lets static fields drain away.
constexpr double shift_per_crossing = 0.02;

double grading(double depth) { return depth * depth * depth * std::sqrt(depth); }

// The index for which a face is tuned: the geometric mean of the extremes among a lattice of points on it.
double face_index(const Problem& problem, const Mesher& mesher, int axis, int side) {
  constexpr int most_points = 32;
  const Grid& grid = problem.grid;
  const Component c = grid.model == Model::tmz ? Component::ez : electric(axis == 0 ? 1 : 0);
  const Index3 last = grid.samples(c).hi - Index3{1, 1, 1};
  Index3 points;
  for (int other = 0; other < 3; ++other) points[other] = other == axis ? 1 : std::min(last[other] + 1, most_points);

  double least = std::numeric_limits<double>::infinity();
  double greatest = 0;
  std::vector<MediumRun> runs;
  for_each_sample({{}, points}, [&](Index3 point) {
    Index3 at;
    for (int other = 0; other < 3; ++other) {
      // Rounded toward the middle, so that a symmetric scene gets symmetric layers.
      const std::int64_t from_end = std::min(point[other], points[other] - 1 - point[other]);
      const auto inset = static_cast<int>(from_end * last[other] / std::max(points[other] - 1, 1));
      at[other] = from_end == point[other] ? inset : last[other] - inset;
    }
    at[axis] = side == 0 ? 1 : grid.cells[axis] - 1;
    mesher.row(c, at, 1, runs);
    if (runs.front().medium.is_pec) return;
    least = std::min(least, runs.front().medium.eps_or_mu);
    greatest = std::max(greatest, runs.front().medium.eps_or_mu);
  });
  const double epsilon = greatest > 0 ? std::sqrt(least * greatest) : 1;
  return std::sqrt(epsilon * problem.materials[problem.background].mu);
}

}  // namespace

std::string CpmlSlab::name() const {
  return std::string(name_of(component)) + ".cpml." + "xyz"[axis] + (side == 0 ? "_min" : "_max");
}

std::vector<CpmlSlab> cpml_slabs(const Grid& grid, const Box& active) {
  std::vector<CpmlSlab> slabs;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    for (const Component c : components(grid.model)) {
      for (int side = 0; side < 2; ++side) {
        const Wall& wall = grid.walls[axis][side];
        if (wall.type != WallType::cpml || !curls_along(grid.model, c, axis)) continue;
        // Of the nodes, those on the wall and those on the layer's inner face need no state.
        const int face = side == 0 ? 0 : grid.cells[axis] - wall.cells;
        Box box = active;
        box.lo[axis] = std::max(active.lo[axis], is_staggered(c, axis) ? face : face + 1);
        box.hi[axis] = std::min(active.hi[axis], face + wall.cells);
        if (!box.empty()) slabs.push_back({c, axis, side, box});
      }
    }
  }
  return slabs;
}

std::vector<CpmlCoefficients> cpml_profile(const Problem& problem, const Mesher& mesher, const CpmlSlab& slab) {
  const Grid& grid = problem.grid;
  const int axis = slab.axis;
  const double reach = speed_of_light * problem.dt / face_index(problem, mesher, axis, slab.side);
  double extent = 0;
  for (int other = 0; other < grid.dimensions(); ++other) {
    // A wave crosses an axis with one layer twice, and so a mirror wall gives what the doubled scene does.
    const auto layers = std::ranges::count(grid.walls[other], WallType::cpml, &Wall::type);
    if (layers > 0) extent = std::max(extent, (layers == 1 ? 2.0 : 1.0) * grid.length(other));
  }
  const double share_of_curl = (axis == first_curl_axis(slab.component) ? 1 : -1) *
                               grid.reference_spacing(gain_axis(grid.model, slab.component)) /
                               grid.wall_cell(axis, slab.side);

  std::vector<CpmlCoefficients> profile;
  for (int i = slab.box.lo[axis]; i < slab.box.hi[axis]; ++i) {
    const double position = i + grid.shift(slab.component, axis);
    const double from_wall = slab.side == 0 ? position : grid.cells[axis] - position;
    const double depth = 1 - from_wall / grid.walls[axis][slab.side].cells;
    // Both per step. Backward Euler on dpsi/dt = -(sigma + alpha) psi - sigma d is stable for any sigma.
    const double sigma = deepest_attenuation * grading(depth) * reach / grid.wall_cell(axis, slab.side);
    const double alpha = shift_per_crossing * (1 - depth) * reach / extent;
    const double decay = 1 / (1 + sigma + alpha);
    profile.push_back({decay, -sigma * decay * share_of_curl});
  }
  return profile;
}

}  // namespace fdtd
