#include "solver/model/material.hpp"

#include <numbers>

namespace fdtd {

std::complex<double> permittivity_at(const Material& material, double frequency) {
  using Number = std::complex<double>;
  const double f = frequency;
  const double omega = 2 * std::numbers::pi * f;
  Number epsilon{material.epsilon, material.conductivity / (omega * vacuum_permittivity)};
  for (const Pole& pole : material.poles) {
    const double f0_squared = pole.frequency * pole.frequency;
    switch (pole.type) {
      case PoleType::debye:
        epsilon += pole.delta_epsilon / Number{1, -omega * pole.tau};
        break;
      case PoleType::lorentz:
        epsilon += pole.delta_epsilon * f0_squared / Number{f0_squared - f * f, -f * pole.damping};
        break;
      case PoleType::drude:
        epsilon -= f0_squared / Number{f * f, f * pole.damping};
        break;
    }
  }
  return epsilon;
}

}  // namespace fdtd
