#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/analysis/spectra.hpp"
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
std::optional<OpenSpace> medium_on(const Problem& problem, std::span<const SheetSpectra> surface) {
  const Mesher mesher(problem);
  std::array<std::optional<double>, 2> eps_or_mu;  // of E and of H
  bool uniform = true;
  std::vector<MediumRun> runs;
  for (const SheetSpectra& fields : surface) {
    for (const Component c : {fields.sheet.term.e, fields.sheet.term.h}) {
      const Box box = intersection(fields.sheet.samples(c), problem.grid.samples(c));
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
struct GridWave {
  Vec3 phase_a_cell{};
  Vec3 heading{};  // the unit vector of K, to which E and H are normal
  double wave_number = 0;
  double slope = 0;  // d|K| / d|k|
};

GridWave grid_wave(const Grid& grid, const Vec3& direction, double wave_number) {
  GridWave wave{.wave_number = wave_number};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    wave.phase_a_cell[axis] = wave_number * direction[axis] * grid.spacing[axis];
    wave.heading[axis] = 2 * std::sin(wave.phase_a_cell[axis] / 2) / grid.spacing[axis];
    wave.slope += wave.heading[axis] * std::cos(wave.phase_a_cell[axis] / 2) * direction[axis];
  }
  return wave;
}

// The wave with k along `direction` and |K| = `target`, by Newton's method; nothing if the grid cannot carry it.
std::optional<GridWave> find_grid_wave(const Grid& grid, const Vec3& direction, double target) {
  double wave_number = target;
  for (int iteration = 0; iteration < 50 && target > 0; ++iteration) {
    GridWave wave = grid_wave(grid, direction, wave_number);
    const double length = std::sqrt(dot(wave.heading, wave.heading));
    wave.slope /= length;
    for (double& part : wave.heading) part /= length;
    if (wave.slope <= 0) break;
    if (std::abs(length / target - 1) < 1e-13) return wave;
    wave_number += (target - length) / wave.slope;
  }
  return std::nullopt;
}

// The sum of one component of a sheet against conj(wave), which is taken where the other component lies.
Complex sum_against(const Grid& grid, const SheetSpectra& fields, bool of_e, std::size_t frequency,
                    const GridWave& wave) {
  const Sheet& sheet = fields.sheet;
  const Spectrum& spectrum = of_e ? fields.e : fields.h;
  const Box& box = spectrum.box;
  std::array<std::vector<Complex>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    const auto conjugate_at = [&](double cells) { return std::polar(1.0, -wave.phase_a_cell[axis] * cells); };
    if (axis == sheet.normal) {
      factors[axis].resize(static_cast<std::size_t>(box.shape()[axis]));
      for (const auto& [layers, weight] : sheet.products) {
        factors[axis][(of_e ? layers.e : layers.h) - box.lo[axis]] +=
            weight * conjugate_at(of_e ? layers.h + 0.5 : layers.e);
      }
      continue;
    }
    const Complex turn = conjugate_at(1);
    Complex phase = conjugate_at(box.lo[axis] + grid.shift(sheet.term.e, axis));
    for (const double weight : sheet.across.axes[axis].values) {
      factors[axis].push_back(weight * phase);
      phase *= turn;
    }
  }

  const Complex* value = &spectrum.at(frequency, box.lo);
  Complex sum;
  for (const Complex& along_z : factors[2]) {
    Complex plane;
    for (const Complex& along_y : factors[1]) {
      Complex row;
      for (const Complex& along_x : factors[0]) row += along_x * *value++;
      plane += along_y * row;
    }
    sum += along_z * plane;
  }
  return sheet.scale * sum;
}

// By reciprocity, the integral of (E x conj(h) + conj(e) x H) over the surface tells how strongly the sources inside
// it feed the plane wave (e, h). For e = p and h = heading x p / impedance, that is p . feed. The power in a unit of
// angle is its square times the density of the grid's waves there.
double intensity_of(const Grid& grid, std::span<const SheetSpectra> surface, std::size_t frequency,
                    const OpenSpace& space, const GridWave& wave) {
  std::array<Complex, 3> feed{};
  for (const SheetSpectra& fields : surface) {
    Vec3 h_axis{};
    h_axis[axis_of(fields.sheet.term.h)] = 1 / space.impedance();
    const Vec3 lever = cross(h_axis, wave.heading);
    const Complex from_e = sum_against(grid, fields, true, frequency, wave);
    for (int axis = 0; axis < 3; ++axis) feed[axis] += lever[axis] * from_e;
    feed[axis_of(fields.sheet.term.e)] += sum_against(grid, fields, false, frequency, wave);
  }
  const Complex radial = wave.heading[0] * feed[0] + wave.heading[1] * feed[1] + wave.heading[2] * feed[2];
  double strength = 0;
  for (int axis = 0; axis < 3; ++axis) strength += std::norm(feed[axis] - wave.heading[axis] * radial);
  const double density = std::pow(wave.wave_number / (2 * std::numbers::pi), grid.dimensions() - 1) / wave.slope;
  return space.impedance() / 4 * density * strength;
}

std::vector<Vec3> directions_of(const FarFieldMonitor& far, int dimensions) {
  std::vector<Vec3> directions;
  for (const double theta : dimensions == 3 ? far.theta : std::vector{std::numbers::pi / 2}) {
    const double z = dimensions == 3 ? std::cos(theta) : 0;
    for (const double phi : far.phi) {
      directions.push_back({std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), z});
    }
  }
  return directions;
}

}  // namespace

MonitorResult analyse(const Problem& problem, const FarFieldMonitor& far, std::vector<Spectrum> spectra) {
  const Grid& grid = problem.grid;
  const std::vector<SheetSpectra> surface = on_surface(grid, far.region, std::move(spectra));
  MonitorResult result;

  const Material& background = problem.materials[problem.background];
  const std::optional<OpenSpace> uniform = medium_on(problem, surface);
  const OpenSpace space = uniform.value_or(OpenSpace{background.epsilon, background.mu});
  if (!uniform) {
    result.warnings.emplace_back(
        "the faces of its box do not lie in one lossless medium, so the pattern is only that of their fields in a "
        "lossless background; enlarge the box until it holds every shape");
  }

  const std::vector<Vec3> directions = directions_of(far, grid.dimensions());
  std::vector<double> intensity(far.frequencies.size() * directions.size());
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < intensity.size(); ++i) {
    const std::size_t f = i / directions.size();
    const double target =
        2 * std::sin(std::numbers::pi * far.frequencies[f] * problem.dt) / (space.speed() * problem.dt);
    const auto wave = find_grid_wave(grid, directions[i % directions.size()], target);
    if (wave) intensity[i] = intensity_of(grid, surface, f, space, *wave);
  }

  std::vector<std::size_t> shape{far.frequencies.size(), far.phi.size()};
  const bool solid = grid.dimensions() == 3;
  if (solid) {
    shape.insert(shape.begin() + 1, far.theta.size());
    result.datasets.push_back({"theta", {far.theta.size()}, far.theta, "rad"});
  }
  result.datasets.push_back({solid ? "phi" : "angle", {far.phi.size()}, far.phi, "rad"});
  result.datasets.push_back({"intensity", shape, std::move(intensity), solid ? "W s^2/sr" : "W s^2/(m rad)"});
  result.datasets.push_back(flux_through(grid, surface, far.frequencies.size()));
  return result;
}

}  // namespace fdtd
