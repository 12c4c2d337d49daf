#include "solver/model/dispersion.hpp"

#include <algorithm>
#include <cmath>

#include "solver/model/resolution.hpp"

namespace fdtd {

Band working_band(const Problem& problem) {
  const Band resolved{0, speed_of_light / (least_cells_per_wavelength * longest_cell(problem.grid))};
  return excited_band(problem, 0.1).value_or(resolved);
}

bool has_negative_permittivity(const Material& material, Band band) {
  if (material.poles.empty()) return false;
  constexpr int samples = 200;
  int negative = 0;
  for (int k = 0; k < samples; ++k) {
    negative += permittivity_at(material, std::lerp(band.low, band.high, (k + 0.5) / samples)).real() < 0 ? 1 : 0;
  }
  return negative > samples / 100;
}

}  // namespace fdtd
