#pragma once

#include <optional>

#include "solver/model/problem.hpp"

namespace fdtd {

/// The frequencies at which a problem's materials are judged. Monitors have no say in them.
struct WorkingBands {
  explicit WorkingBands(const Problem& problem);

  /// Where the excitation is above half its peak; nothing if its spectrum is unknown.
  std::optional<Band> core;
  /// Where it is above a tenth. Without a core, all that has ten cells or more to a wavelength in vacuum.
  Band whole;

  double centre() const { return (core.value_or(whole).low + core.value_or(whole).high) / 2; }

  /// Whether Drude or Lorentz poles make the real permittivity negative over more than a hundredth of the whole band.
  /// A weak, lossless line does so over less.
  bool has_negative_permittivity(const Material& material) const;

  /// Whether a material other than pec keeps a wave out, by a negative permittivity or as a good conductor.
  bool is_metal(const Material& material) const;
};

}  // namespace fdtd
