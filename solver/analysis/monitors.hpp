#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "solver/core/banded_dataset.hpp"
#include "solver/sampling/monitors/taps.hpp"

namespace fdtd {

/// One probe component or one resonance monitor's signal: a weighted sum of a row of trace samples.
struct TraceChannel {
  int monitor = 0;
  Component component = Component::ez;
  std::size_t first = 0;  // in a row of `Stepper::take_traces`
  std::vector<double> weights;

  double value(std::span<const double> row) const {
    double sum = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) sum += weights[k] * row[first + k];
    return sum;
  }
};

/// One channel for each trace tap, in order. Their weights cover a whole row.
std::vector<TraceChannel> trace_channels(const Problem& problem);

struct MonitorResult {
  std::vector<Dataset> datasets;  // for the group /monitors/<name>
  std::vector<std::string> warnings{};
  std::vector<BandedDataset> banded{};  // more of them, from `analyse_dft_in_bands`
};

/// The sums of a spectrum tap, by its index in `taps`.
using SpectrumReader = std::function<std::vector<Complex>(int tap)>;

/// The results of a flux, dft, far_field or mode monitor, after `steps` steps.
MonitorResult analyse_spectra(const Problem& problem, int monitor, std::span<const Tap> taps,
                              const SpectrumReader& read, Step steps);

/// A part of what a `SpectrumReader` gives.
using SumsReader = std::function<std::vector<Complex>(int tap, IndexRange)>;

/// The results of a dft monitor, without its fields in memory. They keep references to `taps` and `read`.
MonitorResult analyse_dft_in_bands(const Problem& problem, int monitor, std::span<const Tap> taps,
                                   const SumsReader& read);

/// The results of a resonance monitor, from its channel's value at every step from step 0.
MonitorResult analyse_resonances(const Problem& problem, int monitor, std::span<const double> signal);

}  // namespace fdtd
