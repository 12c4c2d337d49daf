#include "solver/model/cpml_grading.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/model/cpml_echo.hpp"
#include "solver/model/source_band.hpp"
#include "solver/model/wrapping.hpp"

namespace fdtd {
namespace {

// A wave that crosses a cell where sigma is largest loses this many nepers.
constexpr double deepest_attenuation = 3.6;
// alpha falls from this many radians per crossing of the grid to 0 at the wall. It lets static fields drain away.
constexpr double shift_per_crossing = 0.02;

// With fewer cells a wavelength than this, a source must all but touch the layer to feel it.
constexpr double fewest_cells_in_near_field = 150;
// With more than this, the grading for the near field reflects travelling waves by over -70 dB.
constexpr double most_cells_at_no_cost = 600;
constexpr double tolerated_power_error = 0.006;  // of one face

CpmlGrading far_grading(const Grid& grid, double dt, int axis, int side, double index) {
  CpmlGrading grading{grid.walls[axis][side].cells, grid.wall_cell(axis, side), speed_of_light * dt / index};
  for (int other = 0; other < grid.dimensions(); ++other) {
    // A wave crosses an axis with one layer twice, and so a mirror wall gives what the doubled scene does.
    const auto layers = std::ranges::count(grid.walls[other], WallType::cpml, &Wall::type);
    if (layers > 0) grading.crossing = std::max(grading.crossing, (layers == 1 ? 2.0 : 1.0) * grid.length(other));
  }
  return grading;
}

std::optional<Radiator> nearest_radiator(const Problem& problem, int axis, int side) {
  std::optional<Radiator> nearest;
  for (const Source& source : problem.sources) {
    const std::optional<Radiator> radiator = radiator_of(problem.grid, source, axis, side);
    if (radiator && (!nearest || radiator->distance < nearest->distance)) nearest = radiator;
  }
  return nearest;
}

// Whether two conductors may run into a face. Their wave needs a quiet end more than the near field does.
bool ends_a_line(const Problem& problem, int axis, int side, double frequency) {
  const Grid& grid = problem.grid;
  const auto is_metal = [&](int index) {
    const Complex epsilon = permittivity_at(problem.materials[index], frequency);
    return problem.materials[index].is_pec || epsilon.real() < 0 || epsilon.imag() > 100;
  };
  Region face = grid.extent();
  face.min[axis] = face.max[axis] = grid.coordinate_at(axis, side == 0 ? 1 : grid.cells[axis] - 1);
  int conductors = is_metal(problem.background) ? 2 : 0;
  for (const Shape& shape : problem.geometry) {
    if (!is_metal(shape.material) || !wrapped_intersects(grid, shape, face)) continue;
    conductors += std::holds_alternative<BoxShape>(shape.form) ? 1 : 2;
  }
  const auto has_pec = [](const auto& pair) { return std::ranges::count(pair, WallType::pec, &Wall::type) > 0; };
  return conductors + int{std::any_of(grid.walls.begin(), grid.walls.begin() + grid.dimensions(), has_pec)} >= 2;
}

}  // namespace

// A near field falls off within a few cells, and holds far more energy than is radiated. An imaginary stretch turns it
// too fast for the grid, and the slight loss or gain that results swamps the radiation. So there alpha starts far above
// omega and falls geometrically. The first cells then stretch space by a real factor, without loss, until the field has
// come a wavelength, and the last ones absorb it. The constants are a fit for the least `power_error` at 200 to 8000
// cells a wavelength.
CpmlRates CpmlGrading::at(double depth) const {
  if (wavelength == 0) {
    return {deepest_attenuation * (depth * depth * depth * std::sqrt(depth)) * reach / cell,
            shift_per_crossing * (1 - depth) * reach / crossing};
  }
  const double fineness = wavelength / (70 * cell);
  const double order = std::max(1.0, 3.5 - 0.58 * std::log(fineness));
  const double omega = 2 * std::numbers::pi * reach / wavelength;
  return {
      deepest_attenuation * (order + 1) / 4.5 * std::pow(depth, order) * reach / cell,
      0.35 * std::pow(cells / 10.0, 1.5) * omega * std::pow(1 - depth, 0.6) * std::pow(fineness, 2.1 * (1 - depth))};
}

CpmlGrading tuned_grading(const Problem& problem, int axis, int side, const CpmlMedia& media) {
  const CpmlGrading far = far_grading(problem.grid, problem.dt, axis, side, media.index);
  const std::optional<Band> band = source_band(problem);
  if (!band) return far;
  CpmlGrading near = far;
  near.wavelength = speed_of_light / (media.index * band->low);
  if (near.wavelength < fewest_cells_in_near_field * near.cell) return far;
  const std::optional<Radiator> radiator = nearest_radiator(problem, axis, side);
  if (!radiator || ends_a_line(problem, axis, side, band->low)) return far;
  // A much slower medium carries a near field of its own into the face.
  if (media.contrast > 2 && near.wavelength < most_cells_at_no_cost * near.cell) return near;

  const auto worst_error = [&](const CpmlGrading& grading) {
    double worst = 0;
    for (const double frequency : {0.85 * band->low, band->low, 1.2 * band->low, 1.5 * band->low, band->high}) {
      for (const double normal_share : {0.0, 1.0}) {
        Radiator turned = *radiator;
        turned.normal_share = normal_share;
        worst = std::max(worst, std::abs(power_error(grading, turned, frequency * problem.dt)));
      }
    }
    return worst;
  };
  return worst_error(far) > std::max(tolerated_power_error, worst_error(near)) ? near : far;
}

}  // namespace fdtd
