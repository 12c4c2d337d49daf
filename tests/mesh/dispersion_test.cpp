#include <complex>
#include <random>

#include "solver/model/stability.hpp"
#include "tests/mesh/meshed.hpp"

namespace fdtd {
namespace {

using enum Component;
using Permittivity = std::complex<double>;

constexpr double nm = 1e-9;
constexpr double telecom = 193e12;
constexpr int core = 2;
constexpr int cladding = 3;

Pole lorentz(double strength, double frequency, double damping = 0) {
  return {PoleType::lorentz, strength, 0, frequency, damping};
}
Pole drude(double frequency, double damping) { return {PoleType::drude, 0, 0, frequency, damping}; }

const Material silicon{.epsilon = 7.987, .poles = {lorentz(3.688, 625.8e12)}};
const Material oxide{.epsilon = 1.35, .poles = {lorentz(0.73, 2500e12)}};
const Material silicon_with_line{.epsilon = 10.67, .poles = {lorentz(1.06, 400.3e12), lorentz(0.0041, 225.946e12)}};
const Material oxide_with_phonon{.epsilon = 1.283, .poles = {lorentz(0.963, 29.3e12), lorentz(0.821, 2906e12)}};
const Material silver{.poles = {drude(2180e12, 4e12)}};

/// A shape of one material in another, on 12 x 12 cells of 20 nm, excited around 1.55 um.
Problem lit(const Material& inside, const Material& outside, const Shape& shape, double width = 8e-15) {
  Problem problem{.grid = {Model::tez, {12, 12, 1}, {20 * nm, 20 * nm, 1}}, .geometry = {shape}};
  problem.materials.insert(problem.materials.end(), {inside, outside});
  problem.background = cladding;
  problem.sources.push_back({CurrentSource{}, GaussianPulse{telecom, width, 5 * width}});
  problem.dt = stability_limit(problem).dt;
  return problem;
}

const Shape rod{Ball{{123 * nm, 117 * nm, 0}, 93 * nm}, core};
Shape above(double y) { return block({-1, y, 0}, {1, 1, 0}, core); }

Permittivity permittivity_of(const Problem& problem, const Medium& medium, double frequency) {
  Material whole{.epsilon = medium.eps_or_mu, .conductivity = medium.conductivity};
  Permittivity sum = permittivity_at(whole, frequency);
  for (const auto& [material, weight] : medium.dispersive) {
    sum += weight * permittivity_at({.epsilon = 0, .poles = problem.materials[material].poles}, frequency);
  }
  return sum;
}

std::size_t most_poles(const Problem& problem) {
  std::size_t most = 0;
  for (const Component c : {ex, ey}) {
    for (const Medium& medium : Meshed(problem, c).media) {
      std::size_t poles = 0;
      for (const MaterialShare& share : medium.dispersive) poles += problem.materials[share.material].poles.size();
      most = std::max(most, poles);
    }
  }
  return most;
}

TEST_CASE("transparent media have the average of their whole permittivities", "[dispersion]") {
  const auto [inside, outside] = GENERATE(table<Material, Material>(
      {{silicon, oxide}, {silicon_with_line, oxide_with_phonon}, {silicon, {}}, {{.epsilon = 12}, oxide}}));
  const Problem problem = lit(inside, outside, rod);
  const Meshed meshed(problem, ex);
  for (const auto& [frequency, tolerance] :
       {std::pair{telecom, 1e-12}, {190e12, 1e-4}, {175e12, 3e-3}, {211e12, 3e-3}}) {
    const auto frozen = [f = frequency](const Material& m) {
      return Material{.epsilon = permittivity_at(m, f).real()};
    };
    const Meshed expected(lit(frozen(inside), frozen(outside), rod), ex);
    double worst = 0;
    for_each_sample(meshed.samples, [&, f = frequency](Index3 at) {
      worst = std::max(worst, std::abs(permittivity_of(problem, meshed[at], f) / expected[at].eps_or_mu - 1.0));
    });
    CHECK(worst < tolerance);
  }
}

TEST_CASE("a cut cell keeps one material's poles where they can stand in for all", "[dispersion]") {
  const double width = GENERATE(6e-15, 8e-15, 12e-15, 40e-15, 200e-15);
  CHECK(most_poles(lit(silicon, oxide, rod, width)) == 1);
  CHECK(most_poles(lit(silicon_with_line, oxide_with_phonon, rod, width)) == 2);
}

TEST_CASE("a cut cell neither loses nor invents loss", "[dispersion]") {
  const Material dye{.epsilon = 2, .poles = {lorentz(0.002, 200e12, 3e12)}};
  const Material clay{.epsilon = 9, .conductivity = 3e4, .poles = {{PoleType::debye, 4, 1e-15}}};
  const auto [inside, outside] = GENERATE_COPY(table<Material, Material>({{silicon, dye}, {clay, oxide}, {clay, {}}}));
  const Problem problem = lit(inside, outside, above(106 * nm));
  const Permittivity a = permittivity_at(inside, telecom);
  const Permittivity b = permittivity_at(outside, telecom);
  const Permittivity across = permittivity_of(problem, Meshed(problem, ey)[{3, 5, 0}], telecom);
  const Permittivity along_face = permittivity_of(problem, Meshed(problem, ex)[{3, 5, 0}], telecom);
  CHECK(across.real() == Approx((1.0 / (0.7 / a + 0.3 / b)).real()));
  CHECK(across.imag() == Approx((1.0 / (0.7 / a + 0.3 / b)).imag()));
  CHECK(along_face.imag() == Approx((0.2 * a + 0.8 * b).imag()));
}

TEST_CASE("a metal is a staircase across its faces and a plain mean along them", "[dispersion]") {
  const Material metal = GENERATE(false, true) ? silver : Material{.conductivity = 6e7};
  Problem problem = lit(metal, {}, rod);
  if (GENERATE(false, true) && !metal.poles.empty()) problem.sources.clear();
  const Meshed smoothed(problem, ey);
  problem.smoothing = false;
  CHECK(smoothed.media == Meshed(problem, ey).media);

  const Problem flat = lit(metal, {}, above(106 * nm));
  CHECK(permittivity_of(flat, Meshed(flat, ey)[{3, 5, 0}], telecom) == permittivity_at(metal, telecom));
  const Permittivity mean = 0.2 * permittivity_at(metal, telecom) + 0.8;
  CHECK(std::abs(permittivity_of(flat, Meshed(flat, ex)[{3, 5, 0}], telecom) / mean - 1.0) < 1e-12);
}

TEST_CASE("every cut cell is passive, and stable at the scene's time step", "[dispersion]") {
  std::mt19937 random(GENERATE(range(0U, 60U)));
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random() % 1001) / 1000);
  };
  const auto any_material = [&] {
    Material material{.epsilon = between(1, 30), .poles = {lorentz(between(0.1, 80), between(3e14, 9e15))}};
    if (random() % 2 == 0) material.poles.push_back(lorentz(between(0.01, 2), between(1e13, 1e14)));
    if (random() % 4 == 0) material.poles.push_back(drude(between(1e13, 3e15), 1e13));
    if (random() % 4 == 0) material.conductivity = between(1e2, 1e6);
    return material;
  };
  const Problem problem = lit(any_material(), any_material(), rod);
  const double needed = 2 * std::pow(speed_of_light * problem.dt / (20 * nm), 2);
  double least_weight = 1;
  double least_unloaded = far_away;
  for (const Medium& medium : Meshed(problem, ex).media) {
    double unloaded = medium.eps_or_mu;
    for (const auto& [material, weight] : medium.dispersive) {
      least_weight = std::min(least_weight, weight);
      unloaded -= weight * pole_load(problem.materials[material], problem.dt);
    }
    least_unloaded = std::min(least_unloaded, unloaded);
  }
  CHECK(least_weight > 0);
  CHECK(least_unloaded >= needed * (1 - 1e-12));
}

}  // namespace
}  // namespace fdtd
