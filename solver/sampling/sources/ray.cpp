#include "solver/sampling/sources/ray.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "solver/core/errors.hpp"
#include "solver/lattice/weights.hpp"

namespace fdtd {

Ray trace_ray(const Problem& problem, const PlaneWave& wave) {
  const Grid& grid = problem.grid;
  const Material& medium = problem.materials[problem.background];
  Ray ray{.speed = speed_of_light / std::sqrt(medium.epsilon * medium.mu),
          .impedance = vacuum_impedance * std::sqrt(medium.mu / medium.epsilon)};
  const auto is_nil = [](double part) { return std::abs(part) < 1e-12; };
  const bool follows_an_axis = std::ranges::count_if(wave.direction, is_nil) == 2;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const double n = is_nil(wave.direction[axis]) ? 0 : wave.direction[axis];
    const Extent extent = extent_of(grid, wave.region, axis);
    ray.direction[axis] = n;
    ray.start[axis] = n < 0 ? extent.high : extent.low;
    if (n == 0) continue;
    const auto equal_cell = grid.equal_cell(axis, extent.low - 1, extent.high + 1);
    if (!equal_cell && !follows_an_axis) {
      throw InputError(fmt::format(
          "a slanted plane wave needs equal cells along {} in its box and a cell beyond it; space those nodes evenly, "
          "or use grid.cells_per_wavelength",
          "xyz"[axis]));
    }
    if (!equal_cell) ray.graded_axis = axis;
    const double first_cell = n > 0 ? std::floor(extent.low) - 0.5 : std::ceil(extent.high) + 0.5;
    ray.cell[axis] = equal_cell.value_or(grid.width_at(axis, first_cell));
    ray.length += std::abs(n) * (extent.high - extent.low) * ray.cell[axis];
    ray.spacing = std::hypot(ray.spacing, n * n * ray.cell[axis]);
  }
  return ray;
}

}  // namespace fdtd
