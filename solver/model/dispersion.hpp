#pragma once

#include "solver/model/problem.hpp"

namespace fdtd {

/// The band in which a material's character is judged: where the excitation is above a tenth of its peak. If nothing
/// with a known spectrum excites the fields, it is all that has ten cells or more to a wavelength in vacuum.
Band working_band(const Problem& problem);

/// Whether Drude or Lorentz poles make the real permittivity negative over more than a hundredth of the band. A weak,
/// lossless line does so over less.
bool has_negative_permittivity(const Material& material, Band band);

}  // namespace fdtd
