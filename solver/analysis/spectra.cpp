#include "solver/analysis/spectra.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include <fmt/core.h>

namespace fdtd {
namespace {

// Turns a tap's sums, from the one at `first`, into values of its spectrum.
std::vector<Complex> scaled_sums(const Tap& tap, std::int64_t first, std::vector<Complex> sums, double dt) {
  const double time_offset = is_magnetic(tap.component) ? -dt / 2 : 0;
  for (std::int64_t k = 0; k < std::ssize(sums);) {
    const std::int64_t f = (first + k) / tap.box.size();
    const Complex factor = std::polar(tap.stride * dt, 2 * std::numbers::pi * tap.frequencies[f] * time_offset);
    const std::int64_t end = std::min((f + 1) * tap.box.size() - first, std::ssize(sums));
    for (; k < end; ++k) sums[k] *= factor;
  }
  return sums;
}

Dataset frequency_dataset(const std::vector<double>& frequencies) {
  return {"frequency", {frequencies.size()}, frequencies, "Hz"};
}

}  // namespace

std::vector<SheetSpectra> on_surface(const Grid& grid, const Region& region, std::vector<Spectrum> spectra) {
  std::vector<SheetSpectra> surface;
  for (Sheet& sheet : sheets_of(grid, region)) {
    const std::size_t first = 2 * surface.size();
    surface.push_back({std::move(sheet), std::move(spectra[first]), std::move(spectra[first + 1])});
  }
  return surface;
}

std::vector<std::size_t> spectrum_shape(const Grid& grid, std::size_t frequencies, Index3 samples) {
  std::vector<std::size_t> shape{frequencies};
  for (int axis = grid.dimensions() - 1; axis >= 0; --axis) shape.push_back(static_cast<std::size_t>(samples[axis]));
  return shape;
}

std::string spectrum_units(Component c) { return is_electric(c) ? "V s/m" : is_magnetic(c) ? "A s/m" : "m s"; }

std::string power_units(const Grid& grid) { return grid.dimensions() == 3 ? "W s^2" : "W s^2/m"; }

MonitorResult analyse_spectra(const Problem& problem, int monitor, std::span<const Tap> taps,
                              const SpectrumReader& read, Step steps) {
  std::vector<Spectrum> spectra;
  for (int index = 0; index < std::ssize(taps); ++index) {
    const Tap& tap = taps[index];
    if (tap.monitor == monitor) spectra.push_back({tap.box, scaled_sums(tap, 0, read(index), problem.dt)});
  }
  const auto analyse_form = [&]<class Form>(const Form& form) -> MonitorResult {
    if constexpr (requires { form.frequencies; }) {
      MonitorResult result = analyse(problem, form, std::move(spectra));
      result.datasets.insert(result.datasets.begin(), frequency_dataset(form.frequencies));
      if constexpr (std::is_same_v<Form, FluxMonitor> || std::is_same_v<Form, FarFieldMonitor>) {
        add_incident(result, problem, form.frequencies, steps);
      }
      return result;
    } else {
      throw std::logic_error("this kind of monitor has no spectra");
    }
  };
  MonitorResult result = std::visit(analyse_form, problem.monitors[monitor].form);
  for (std::string& warning : result.warnings) {
    warning = fmt::format("monitor {}: {}", problem.monitors[monitor].name, warning);
  }
  return result;
}

MonitorResult analyse_dft_in_bands(const Problem& problem, int monitor, std::span<const Tap> taps,
                                   const SumsReader& read) {
  const auto& dft = std::get<DftMonitor>(problem.monitors[monitor].form);
  MonitorResult result{{frequency_dataset(dft.frequencies)}};
  for (int index = 0; index < std::ssize(taps); ++index) {
    const Tap& tap = taps[index];
    if (tap.monitor != monitor) continue;
    const auto spectrum = [&tap, &read, index, dt = problem.dt](IndexRange range) {
      return scaled_sums(tap, range.first, read(index, range), dt);
    };
    result.banded.push_back(dft_dataset(problem.grid, dft, tap.component, spectrum));
  }
  return result;
}

}  // namespace fdtd
