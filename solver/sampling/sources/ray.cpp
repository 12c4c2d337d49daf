#include "solver/sampling/sources/ray.hpp"

#include <cmath>

#include "solver/lattice/weights.hpp"

namespace fdtd {

Ray trace_ray(const Problem& problem, const PlaneWave& wave) {
  const Grid& grid = problem.grid;
  const Material& medium = problem.materials[problem.background];
  Ray ray{.speed = speed_of_light / std::sqrt(medium.epsilon * medium.mu),
          .impedance = vacuum_impedance * std::sqrt(medium.mu / medium.epsilon)};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const double n = std::abs(wave.direction[axis]) < 1e-12 ? 0 : wave.direction[axis];
    const Extent extent = extent_of(grid, wave.region, axis);
    ray.direction[axis] = n;
    ray.start[axis] = n < 0 ? extent.high : extent.low;
    ray.length += std::abs(n) * (extent.high - extent.low) * grid.even_spacing(axis);
    ray.spacing = std::hypot(ray.spacing, n * n * grid.even_spacing(axis));
  }
  return ray;
}

}  // namespace fdtd
