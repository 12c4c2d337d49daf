#include "solver/plan/response.hpp"

#include <cmath>
#include <numbers>

#include "solver/physics/effects.hpp"

namespace fdtd {
namespace {

// The coefficients of J' = memory J + coupling E - restoring P, where P is in units of eps0 E and J is its gain in
// one step. `instant` is the part of the response that follows the new E within the step.
struct DiscretePole {
  double memory = 0;
  double coupling = 0;
  double restoring = 0;
  double instant = 0;
};

DiscretePole discretise(const Pole& pole, double dt) {
  if (pole.type == PoleType::debye) {
    // tau dP/dt + P = de E by the trapezoidal rule, which is stable for any tau. The state holds P - instant E.
    const double restoring = 2 * dt / (2 * pole.tau + dt);
    const double instant = pole.delta_epsilon * restoring / 2;
    return {0, instant * (2 - restoring), restoring, instant};
  }
  // P'' + g P' + w^2 P = de w^2 E by central differences; a Drude pole has w^2 E on the right and no spring.
  const double angle = 2 * std::numbers::pi * pole.frequency * dt;
  const double friction = std::numbers::pi * pole.damping * dt;
  const double spring = angle * angle / (1 + friction);
  // A memory of exactly 0 marks a Debye pole.
  const double memory = friction == 1 ? 1e-30 : (1 - friction) / (1 + friction);
  if (pole.type == PoleType::drude) return {memory, spring, 0};
  return {memory, pole.delta_epsilon * spring, spring};
}

// eps (E' - E) + sigma dt / eps0 (E' + E) / 2 + sum of (P' - P) = dt / eps0 curl H, solved for E'.
Response electric_response(const Problem& problem, const Medium& medium, double spacing) {
  const double conduction = medium.conductivity * problem.dt / vacuum_permittivity;
  double eps_or_mu = medium.eps_or_mu + conduction / 2;
  Response response;
  if (conduction != 0 || !medium.dispersive.empty()) response.relaxation.push_back(conduction);
  for (const MaterialShare& share : medium.dispersive) {
    for (const Pole& pole : problem.materials[share.material].poles) {
      const DiscretePole discrete = discretise(pole, problem.dt);
      eps_or_mu += share.fraction * discrete.instant;
      response.relaxation.insert(response.relaxation.end(),
                                 {discrete.memory, share.fraction * discrete.coupling, discrete.restoring});
    }
  }

  response.gain = problem.dt / (vacuum_permittivity * eps_or_mu * spacing);
  if (!response.relaxation.empty()) response.relaxation[RelaxTables::loss] /= eps_or_mu;
  for (int pole = 0; RelaxTables::count(pole) < std::ssize(response.relaxation); ++pole) {
    response.relaxation[RelaxTables::coupling(pole)] /= eps_or_mu;
  }
  return response;
}

// An absorbing end is a free end with a damper: (1 + C) v' = (1 - C) v + C^2 (second difference of u).
Response string_response(const Problem& problem, const Medium& medium, bool is_open_end) {
  const double ratio = problem.dt / problem.grid.spacing[0];
  const double courant_squared = ratio * ratio / medium.eps_or_mu;
  if (!is_open_end) return {courant_squared};
  const double courant = std::sqrt(courant_squared);
  return {courant_squared / (1 + courant), {2 * courant / (1 + courant)}};
}

}  // namespace

Response response_of(const Problem& problem, Component c, const Medium& medium, bool is_open_end) {
  if (medium.is_pec) return {};
  const double spacing = problem.grid.spacing[gain_axis(problem.grid.model, c)];
  if (is_electric(c)) return electric_response(problem, medium, spacing);
  if (is_magnetic(c)) return {-problem.dt / (vacuum_permeability * medium.eps_or_mu * spacing)};
  return string_response(problem, medium, is_open_end);
}

}  // namespace fdtd
