#pragma once

#include <string>
#include <vector>

#include "solver/model/problem.hpp"

namespace fdtd {

/// How finely the grid samples the shortest wave in one material.
struct Resolution {
  std::string material;
  double frequency = 0;
  double cells_per_wavelength = 0;  // along the axis of the widest spacing
};

/// One entry for each material in the grid, the coarsest first, over the frequencies at which the sources and Gaussian
/// initial fields exceed 1% of their peak. Empty if there are none of those.
std::vector<Resolution> resolutions(const Problem& problem);

/// An estimate of where the spectrum exceeds `level` times its peak. Unlike `band_above` it is no bound, but every
/// waveform has one: that of a sine is its frequency alone.
Band main_band(const Waveform& waveform, double level);

}  // namespace fdtd
