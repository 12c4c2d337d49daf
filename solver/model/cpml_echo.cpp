#include "solver/model/cpml_echo.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// The field of a radiator is a sum of plane waves, each with a wave number q along the face's normal: real up to k, and
// imaginary for the near field. Each comes back with the layer's own reflection, and does work on the radiator.
// Lengths here are in cells.
namespace fdtd {
namespace {

// The stretch at every half cell, from the wall inward.
std::vector<Complex> stretches(const CpmlGrading& grading, double radians_a_step) {
  const Complex rate = 1.0 - std::polar(1.0, radians_a_step);  // what backward Euler makes of -i omega
  std::vector<Complex> stretch;
  for (int half_cells = 2 * grading.cells - 1; half_cells > 0; --half_cells) {
    const auto [sigma, alpha] = grading.at(0.5 * half_cells / grading.cells);
    stretch.push_back(1.0 + sigma / (alpha + rate));
  }
  stretch.emplace_back(1);
  return stretch;
}

// The tangential E that returns to a plane `distance` from the layer, for a unit wave that leaves it.
Complex echo(const std::vector<Complex>& stretch, Complex q, double distance) {
  const Complex q_on_grid = 2.0 * std::sin(q / 2.0);
  Complex impedance = 0;  // E over its difference across the next cell inward, which is 0 on the wall
  for (std::size_t k = 0; k < stretch.size(); k += 2) {
    impedance = 1.0 / (1.0 / (impedance + stretch[k]) - q_on_grid * q_on_grid * stretch[k + 1]);
  }
  const Complex ratio = 1.0 + 1.0 / impedance;  // of E a cell before the layer to E on its face
  const Complex turn = std::exp(Complex(0, 1) * q);
  return (1.0 / turn - ratio) / (ratio - turn) * std::exp(Complex(0, 2 * distance) * q);
}

// The weight in the radiator's power of the waves with (q / k)^2 = `square`, per unit of q / k.
Complex weight_in_power(const Radiator& radiator, Complex square) {
  const Complex normal = -radiator.normal_share * (1.0 - square);
  const double tangential = 1 - radiator.normal_share;
  const double sign = radiator.is_magnetic ? -1 : 1;
  if (radiator.dimensions == 3) return sign * (1.5 * normal + 0.75 * tangential * (1.0 + square));
  const Complex pattern = radiator.is_line_current ? 2.0 : 4.0 * (normal + tangential * square);
  return sign * pattern / (std::numbers::pi * std::sqrt(1.0 - square));
}

}  // namespace

Region region_of(const Source& source) {
  return std::visit([](const auto& form) { return form.region; }, source.form);
}

std::optional<Radiator> radiator_of(const Grid& grid, const Source& source, int axis, int side) {
  Vec3 direction{};
  Radiator radiator{.dimensions = 0, .is_line_current = true};
  if (const auto* current = std::get_if<CurrentSource>(&source.form)) {
    direction[axis_of(current->component)] = 1;
    radiator.is_magnetic = is_magnetic(current->component);
  } else if (const auto* wave = std::get_if<PlaneWave>(&source.form)) {
    direction = wave->polarization;
  } else {
    return std::nullopt;
  }
  const Region region = region_of(source);
  for (int open = 0; open < grid.dimensions(); ++open) {
    if (!grid.walls[open][0].has_layer() && !grid.walls[open][1].has_layer()) continue;
    if (region.min[open] < grid.lower(open) + grid.layer_thickness(open, 0) - grid.tolerance(open) ||
        region.max[open] > grid.upper(open) - grid.layer_thickness(open, 1) + grid.tolerance(open)) {
      return std::nullopt;
    }
    ++radiator.dimensions;
    if (direction[open] != 0) radiator.is_line_current = false;
  }
  if (radiator.dimensions < 2) return std::nullopt;
  radiator.normal_share = direction[axis] * direction[axis];
  const double centre = (region.min[axis] + region.max[axis]) / 2;
  const double gap = side == 0 ? centre - grid.lower(axis) : grid.upper(axis) - centre;
  radiator.distance = gap / grid.wall_cell(axis, side) - grid.walls[axis][side].cells;
  return radiator;
}

// The integral over q / k runs down the imaginary axis and out to 1. The path 1 + i u gives the same, and oscillates
// less.
double power_error(const CpmlGrading& grading, const Radiator& radiator, double cycles_a_step) {
  constexpr double least_u = 1e-5;
  constexpr double log_step = 0.125;
  const double omega = 2 * std::numbers::pi * cycles_a_step;
  const double k = omega * grading.cell / grading.reach;
  const std::vector<Complex> stretch = stretches(grading, omega);
  const double distance = std::max(radiator.distance, 1.0);
  const double last_u = std::min({10 / distance / k, 2 / k, 1e9});  // steeper waves never arrive

  double error = 0;
  for (int n = 0; n * log_step < std::log(last_u / least_u); ++n) {
    const Complex x(1, least_u * std::exp(n * log_step));
    error += (weight_in_power(radiator, x * x) * echo(stretch, k * x, distance)).imag() * x.imag() * log_step;
  }
  return error;
}

}  // namespace fdtd
