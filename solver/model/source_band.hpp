#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "solver/model/resolution.hpp"

namespace fdtd {

/// The frequencies at which some source is strong: above 30% of its peak. For a pulse with no carrier, that is taken to
/// start well below its top, and not at 0. Nothing if no source has a frequency.
inline std::optional<Band> source_band(const Problem& problem) {
  Band all{.low = HUGE_VAL};
  for (const Source& source : problem.sources) {
    const Band own = main_band(source.waveform, 0.3);
    if (own.high > 0) all = {std::min(all.low, std::max(own.low, 0.15 * own.high)), std::max(all.high, own.high)};
  }
  return all.high > 0 ? std::optional(all) : std::nullopt;
}

}  // namespace fdtd
