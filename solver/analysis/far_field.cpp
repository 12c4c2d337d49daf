#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/analysis/surface_transform.hpp"
#include "solver/mesh/mesher.hpp"
#include "solver/sampling/sources/ray.hpp"

namespace fdtd {
namespace {

// The lossless medium into which the box radiates.
struct OpenSpace {
  double epsilon = 1;
  double mu = 1;

  double speed() const { return speed_of_light / std::sqrt(epsilon * mu); }
  double impedance() const { return vacuum_impedance * std::sqrt(mu / epsilon); }
};

// The medium on the whole surface; nothing if it varies or is not a plain dielectric.
std::optional<OpenSpace> medium_on(const Problem& problem, std::span<const Sheet> sheets) {
  const Mesher mesher(problem);
  std::array<std::optional<double>, 2> eps_or_mu;  // of E and of H
  bool uniform = true;
  std::vector<MediumRun> runs;
  for (const Sheet& sheet : sheets) {
    for (const Component c : {sheet.term.e, sheet.term.h}) {
      const Box box = intersection(sheet.samples(c), problem.grid.samples(c));
      if (box.empty()) continue;
      std::optional<double>& seen = eps_or_mu[is_electric(c) ? 0 : 1];
      for_each_sample({box.lo, {box.lo.x + 1, box.hi.y, box.hi.z}}, [&](Index3 first) {
        mesher.row(c, first, box.shape().x, runs);
        for (const auto& [count, medium] : runs) {
          seen = seen.value_or(medium.eps_or_mu);
          uniform = uniform && !medium.is_pec && medium.conductivity == 0 && medium.dispersive.empty() &&
                    std::abs(medium.eps_or_mu / *seen - 1) < 1e-6;
        }
      });
    }
  }
  if (!uniform || !eps_or_mu[0] || !eps_or_mu[1]) return std::nullopt;
  return OpenSpace{*eps_or_mu[0], *eps_or_mu[1]};
}

// A plane wave exp(i k . r) that solves the grid's equations, on which the gradient acts as i K.
// Along a graded axis it solves them to second order.
struct GridWave {
  Vec3 phase_a_cell{};
  Vec3 heading{};  // the unit vector of K, to which E and H are normal
  double wave_number = 0;
  double slope = 0;  // d|K| / d|k|
};

GridWave grid_wave(const Grid& grid, const Vec3& cells, const Vec3& direction, double wave_number) {
  GridWave wave{.wave_number = wave_number};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    wave.phase_a_cell[axis] = wave_number * direction[axis] * cells[axis];
    wave.heading[axis] = 2 * std::sin(wave.phase_a_cell[axis] / 2) / cells[axis];
    wave.slope += wave.heading[axis] * std::cos(wave.phase_a_cell[axis] / 2) * direction[axis];
  }
  return wave;
}

// The wave with k along `direction` and |K| = `target`, by Newton's method; nothing if the grid cannot carry it.
std::optional<GridWave> find_grid_wave(const Grid& grid, const Vec3& cells, const Vec3& direction, double target) {
  double spacing_squared = 0;  // of a line of cells with the same dispersion, as in a `Ray`
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const double part = direction[axis] * direction[axis] * cells[axis];
    spacing_squared += part * part;
  }
  double wave_number = target * (1 + target * target * spacing_squared / 24);
  for (int iteration = 0; iteration < 50 && target > 0; ++iteration) {
    GridWave wave = grid_wave(grid, cells, direction, wave_number);
    const double length = std::sqrt(dot(wave.heading, wave.heading));
    wave.slope /= length;
    for (double& part : wave.heading) part /= length;
    if (wave.slope <= 0) break;
    if (std::abs(length / target - 1) < 1e-13) return wave;
    wave_number += (target - length) / wave.slope;
  }
  return std::nullopt;
}

// |K| of the waves at a frequency.
double grid_wave_number(const Problem& problem, const OpenSpace& space, double frequency) {
  return 2 * std::sin(std::numbers::pi * frequency * problem.dt) / (space.speed() * problem.dt);
}

PhaseLattice phases_up_to(const Grid& grid, std::span<const Sheet> sheets, double wave_number) {
  const Vec3 cells = typical_cells(grid, sheets);
  Vec3 greatest{};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    greatest[axis] = 2 * std::asin(std::clamp(wave_number * cells[axis] / 2, 0.0, 1.0));
  }
  return phase_lattice(grid, sheets, greatest);
}

std::int64_t direction_count(const FarFieldMonitor& far) {
  return std::ssize(far.phi) * std::max<std::int64_t>(std::ssize(far.theta), 1);
}

// For the highest frequency, whose table is the largest.
std::int64_t table_values_in(const OpenSpace& space, const Problem& problem, const FarFieldMonitor& far) {
  const std::vector<Sheet> sheets = sheets_of(problem.grid, far.region);
  const double wave_number = grid_wave_number(problem, space, std::ranges::max(far.frequencies));
  return table_values(sheets, phases_up_to(problem.grid, sheets, wave_number), direction_count(far));
}

OpenSpace background_of(const Problem& problem) {
  const Material& background = problem.materials[problem.background];
  return {background.epsilon, background.mu};
}

// By reciprocity, the integral of (E x conj(h) + conj(e) x H) over the surface tells how strongly the sources inside
// it feed the plane wave (e, h). For e = p and h = heading x p / impedance, that is p . feed. The power in a unit of
// angle is its square times the density of the grid's waves there.
double intensity_of(const Grid& grid, std::span<const Sheet> sheets, const SurfaceTransform& transform,
                    const OpenSpace& space, const GridWave& wave) {
  constexpr int most_sheets = 12;
  std::array<SurfaceTransform::SheetSums, most_sheets> sums;
  transform.sum_against(wave.phase_a_cell, sums);
  std::array<Complex, 3> from_e{};  // by the axis of the H that it meets
  std::array<Complex, 3> feed{};
  for (std::size_t k = 0; k < sheets.size(); ++k) {
    from_e[axis_of(sheets[k].term.h)] += sums[k].e;
    feed[axis_of(sheets[k].term.e)] += sums[k].h;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    feed[axis] += (from_e[next] * wave.heading[last] - from_e[last] * wave.heading[next]) / space.impedance();
  }
  const Complex radial = wave.heading[0] * feed[0] + wave.heading[1] * feed[1] + wave.heading[2] * feed[2];
  double strength = 0;
  for (int axis = 0; axis < 3; ++axis) strength += std::norm(feed[axis] - wave.heading[axis] * radial);
  const double density = std::pow(wave.wave_number / (2 * std::numbers::pi), grid.dimensions() - 1) / wave.slope;
  return space.impedance() / 4 * density * strength;
}

// They count as [theta][phi].
Vec3 direction_at(const FarFieldMonitor& far, int dimensions, std::int64_t index) {
  const double phi = far.phi[index % std::ssize(far.phi)];
  if (dimensions == 2) return {std::cos(phi), std::sin(phi), 0};
  const double theta = far.theta[index / std::ssize(far.phi)];
  return {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
}

void fill_tables(std::vector<SurfaceTransform>& transforms, const AnalysisProgress& progress) {
  const std::int64_t most_rows = std::ranges::max_element(transforms, {}, &SurfaceTransform::table_rows)->table_rows();
  in_parallel(std::ssize(transforms) * most_rows, progress, [&](std::int64_t task) {
    SurfaceTransform& transform = transforms[task / most_rows];
    if (task % most_rows < transform.table_rows()) transform.fill_row(task % most_rows);
  });
}

}  // namespace

std::int64_t far_field_table_values(const Problem& problem, const FarFieldMonitor& far) {
  return table_values_in(background_of(problem), problem, far);
}

MonitorResult analyse(const Problem& problem, const FarFieldMonitor& far, const MonitorSpectra& spectra,
                      const AnalysisProgress& progress) {
  const Grid& grid = problem.grid;
  const std::vector<Sheet> sheets = sheets_of(grid, far.region);
  MonitorResult result;

  const std::optional<OpenSpace> uniform = medium_on(problem, sheets);
  const OpenSpace space = uniform.value_or(background_of(problem));
  if (!uniform) {
    result.warnings.emplace_back(
        "the faces of its box do not lie in one lossless medium, so the pattern is only that of their fields in a "
        "lossless background; enlarge the box until it holds every shape");
  }

  const Vec3 cells = typical_cells(grid, sheets);
  const std::int64_t directions = direction_count(far);
  const std::int64_t tables = table_values_in(space, problem, far);
  std::vector<double> intensity(far.frequencies.size() * directions);
  SurfaceFlux power(far.frequencies.size());
  spectra.for_each_band(far.region, tables, progress, [&](const SurfaceBand& band, const AnalysisProgress& in_band) {
    power.add(band);
    std::vector<double> wave_numbers;
    std::vector<SurfaceTransform> transforms;
    for (std::int64_t f = band.frequencies.first; f < band.frequencies.end(); ++f) {
      wave_numbers.push_back(grid_wave_number(problem, space, far.frequencies[f]));
      transforms.emplace_back(grid, band.sheets, f, phases_up_to(grid, sheets, wave_numbers.back()), tables > 0);
    }
    const double tabulated = tables > 0 ? 0.2 : 0;
    fill_tables(transforms, in_band.part(0, tabulated));
    in_parallel(band.frequencies.count * directions, in_band.part(tabulated, 1), [&](std::int64_t task) {
      const std::int64_t k = task / directions;
      const auto wave =
          find_grid_wave(grid, cells, direction_at(far, grid.dimensions(), task % directions), wave_numbers[k]);
      if (wave)
        intensity[band.frequencies.first * directions + task] = intensity_of(grid, sheets, transforms[k], space, *wave);
    });
  });

  std::vector<std::size_t> shape{far.frequencies.size(), far.phi.size()};
  const bool solid = grid.dimensions() == 3;
  if (solid) {
    shape.insert(shape.begin() + 1, far.theta.size());
    result.datasets.push_back({"theta", {far.theta.size()}, far.theta, "rad"});
  }
  result.datasets.push_back({solid ? "phi" : "angle", {far.phi.size()}, far.phi, "rad"});
  result.datasets.push_back({"intensity", shape, std::move(intensity), solid ? "W s^2/sr" : "W s^2/(m rad)"});
  result.datasets.push_back(power.dataset(grid));
  return result;
}

}  // namespace fdtd
