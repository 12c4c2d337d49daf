#pragma once

#include <cmath>
#include <numbers>

#include "solver/physics/yee.hpp"

// Conduction and poles: their update, their coefficients, and what those say of a state's energy and of rest.
// P is a pole's polarization in units of eps0 E, and J its gain in one step. Both are kept divided by the sample's
// instant permittivity, which is its epsilon plus all that follows the new E within a step.
namespace fdtd {

/// The coefficients of one component: the loss, then four for each pole.
struct RelaxTables {
  static constexpr int loss = 0;
  FDTD_PORTABLE static constexpr int memory(int pole) { return 1 + 4 * pole; }
  FDTD_PORTABLE static constexpr int coupling(int pole) { return 2 + 4 * pole; }
  FDTD_PORTABLE static constexpr int restoring(int pole) { return 3 + 4 * pole; }
  FDTD_PORTABLE static constexpr int is_debye(int pole) { return 4 + 4 * pole; }  // 1 or 0; no update reads it
  FDTD_PORTABLE static constexpr int count(int poles) { return 1 + 4 * poles; }
};

/// The state of one component: each pole's P, then each pole's J. A problem with only Debye poles needs no J.
struct PoleSet {
  int count = 0;
  bool has_currents = false;

  FDTD_PORTABLE constexpr int current(int pole) const { return count + pole; }
  FDTD_PORTABLE constexpr int states() const { return has_currents ? 2 * count : count; }
};

/// J' = memory J + coupling E - restoring P, which describes Debye, Lorentz and Drude poles alike.
template <class Value, class Data>
FDTD_PORTABLE Value next_current(const Data& data, PoleSet poles, int pole, const Value& field) {
  const Value pull = data.table(RelaxTables::restoring(pole)) * data.state(pole);
  const Value force = fused(data.table(RelaxTables::coupling(pole)), field, -pull);
  if (!poles.has_currents) return force;
  return fused(data.table(RelaxTables::memory(pole)), data.state(poles.current(pole)), force);
}

/// Before the curl:  P' = P + J',  E <- E - loss E - sum of J'.  For `data`, see effects.hpp.
/// A GPU takes `AtOnce` poles in one turn of the loop.
template <int AtOnce = 1, class Site, class Data>
FDTD_PORTABLE void relax(Site& site, Component c, const Data& data, PoleSet poles) {
  const auto field = site.field(c);
  auto drain = data.table(RelaxTables::loss) * field;
#ifdef __CUDA_ARCH__
#pragma unroll AtOnce
#endif
  for (int pole = 0; pole < poles.count; ++pole) {
    const auto current = next_current(data, poles, pole, field);
    data.set_state(pole, data.state(pole) + current);
    if (poles.has_currents) data.set_state(poles.current(pole), current);
    drain = drain + current;
  }
  site.set(c, field - drain);
}

/// The half of a step whose components can have losses: E, or a string's v.
FDTD_PORTABLE constexpr Half lossy_half(Model model) { return model == Model::wave1d ? Half::first : Half::second; }

/// The coefficients of one pole.
template <class Real>
struct DiscretePole {
  Real memory = 0;
  Real coupling = 0;
  Real restoring = 0;
  bool is_debye = false;

  /// From one sample's `table(k)`.
  template <class Table>
  FDTD_PORTABLE static DiscretePole read(const Table& table, int pole) {
    return {table(RelaxTables::memory(pole)), table(RelaxTables::coupling(pole)), table(RelaxTables::restoring(pole)),
            table(RelaxTables::is_debye(pole)) != 0};
  }

  /// The part of P that follows the new E within a step. The state of a Debye pole holds P less that part.
  FDTD_PORTABLE Real instant() const { return is_debye && restoring < 2 ? coupling / (2 - restoring) : 0; }

  /// The state for which P is 0.
  FDTD_PORTABLE Real state_at_rest(Real field) const { return -instant() * field; }

  /// Twice its energy, in the units of E^2, less the instant part that the sample's gain has already counted.
  FDTD_PORTABLE Real energy(Real field, Real polarization, Real current) const {
    if (coupling == 0) return 0;
    if (!is_debye) {
      const Real next = memory * current + coupling * field - restoring * polarization;
      return (restoring * polarization * polarization + (1 + memory) / 2 * current * next) / coupling;
    }
    if (instant() == 0) return 0;
    const Real whole = polarization + instant() * field;
    return restoring / (2 * instant()) * whole * whole - instant() * field * field;
  }
};

/// A pole, and what it adds to the instant permittivity.
struct PoleResponse {
  DiscretePole<double> pole;
  double instant = 0;
};

/// tau dP/dt + P = delta_epsilon E by the trapezoidal rule, which is stable for any tau.
inline PoleResponse debye_response(double delta_epsilon, double tau, double dt) {
  const double restoring = 2 * dt / (2 * tau + dt);
  const double instant = delta_epsilon * restoring / 2;
  return {{0, instant * (2 - restoring), restoring, true}, instant};
}

/// P'' + g P' + w^2 P = delta_epsilon w^2 E by central differences, with w and g 2 pi times `frequency` and `damping`.
inline PoleResponse lorentz_response(double delta_epsilon, double frequency, double damping, double dt) {
  const double angle = 2 * std::numbers::pi * frequency * dt;
  const double friction = std::numbers::pi * damping * dt;
  const double spring = angle * angle / (1 + friction);
  return {{(1 - friction) / (1 + friction), delta_epsilon * spring, spring}};
}

/// P'' + g P' = w^2 E.
inline PoleResponse drude_response(double frequency, double damping, double dt) {
  PoleResponse response = lorentz_response(1, frequency, damping, dt);
  response.pole.restoring = 0;
  return response;
}

/// Conduction steps by the trapezoidal rule, so half of it acts on the new E. This is the share of the instant
/// permittivity that it takes, given the loss; the rest stores energy.
template <class Real>
FDTD_PORTABLE Real share_of_loss(Real loss) {
  return loss / 2;
}

/// The gain and the loss of a string's absorbing end, a free end with a damper, at a Courant number C:
///   (1 + C) v' = (1 - C) v + C^2 (second difference of u).
struct OpenEnd {
  double gain;
  double loss;

  explicit OpenEnd(double courant_squared)
      : gain(courant_squared / (1 + std::sqrt(courant_squared))),
        loss(2 * std::sqrt(courant_squared) / (1 + std::sqrt(courant_squared))) {}
};

}  // namespace fdtd
