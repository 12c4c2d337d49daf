#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "solver/core/constants.hpp"

namespace fdtd {

enum class PoleType : std::uint8_t { debye, lorentz, drude };

/// What a pole adds to the relative permittivity at frequency f:
///   debye    delta_epsilon / (1 - i 2 pi f tau)
///   lorentz  delta_epsilon frequency^2 / (frequency^2 - f^2 - i f damping)
///   drude    -frequency^2 / (f^2 + i f damping)
struct Pole {
  PoleType type = PoleType::debye;
  double delta_epsilon = 0;
  double tau = 0;
  double frequency = 0;
  double damping = 0;
};

struct Material {
  std::string name;
  bool is_pec = false;
  double epsilon = 1;  // relative, at infinite frequency
  double mu = 1;
  double conductivity = 0;
  std::vector<Pole> poles{};
  double speed = speed_of_light;  // wave1d only
  bool smoothing = true;          // whether a cell that holds some of it is averaged
};

/// The relative permittivity at a positive frequency, with poles and conductivity. Loss makes its imaginary part
/// positive.
std::complex<double> permittivity_at(const Material& material, double frequency);

}  // namespace fdtd
