#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "solver/analysis/spectra.hpp"
#include "solver/sampling/monitors/stored_fields.hpp"

namespace fdtd {
namespace {

double sheet_flux(const SheetSpectra& fields, std::size_t frequency) {
  const Sheet& sheet = fields.sheet;
  double sum = 0;
  for (const LayerProduct& product : sheet.products) {
    for_each_sample(sheet.across.box(), [&](Index3 at) {
      const Complex e = fields.e.at(frequency, at + along(sheet.normal, product.layers.e));
      const Complex h = fields.h.at(frequency, at + along(sheet.normal, product.layers.h));
      sum += product.weight * sheet.across.at(at) * (e * std::conj(h)).real();
    });
  }
  return sheet.scale * sum;
}

}  // namespace

Dataset flux_through(const Grid& grid, std::span<const SheetSpectra> surface, std::size_t frequencies) {
  std::vector<double> flux(frequencies);
  for (std::size_t f = 0; f < frequencies; ++f) {
    for (const SheetSpectra& fields : surface) flux[f] += sheet_flux(fields, f);
  }
  return {"flux", {frequencies}, flux, power_units(grid)};
}

MonitorResult analyse(const Problem& problem, const FluxMonitor& flux, std::vector<Spectrum> spectra) {
  const std::size_t frequencies = flux.frequencies.size();
  MonitorResult result{stored_layout(problem, flux)};
  const auto store_then_subtract = [&](const Sheet& sheet, Component c, Spectrum& spectrum) {
    result.datasets.push_back({stored_name(sheet, c), spectrum_shape(problem.grid, frequencies, spectrum.box.shape()),
                               spectrum.values, spectrum_units(c)});
    if (flux.subtract.empty()) return;
    std::ranges::transform(spectrum.values, subtracted_spectrum(flux, sheet, c), spectrum.values.begin(), std::minus());
  };
  std::vector<SheetSpectra> surface = on_surface(problem.grid, flux.region, std::move(spectra));
  for (auto& [sheet, e, h] : surface) {
    store_then_subtract(sheet, sheet.term.e, e);
    store_then_subtract(sheet, sheet.term.h, h);
  }
  result.datasets.push_back(flux_through(problem.grid, surface, frequencies));

  if (!flux.subtract.empty() && std::abs(subtracted_dt(flux) / problem.dt - 1) > 1e-9) {
    result.warnings.push_back(fmt::format(
        "the subtracted run had a time step of {:.6g} s and this one {:.6g} s, so their waves drift apart and do not "
        "cancel exactly; give both the same time.dt",
        subtracted_dt(flux), problem.dt));
  }
  return result;
}

}  // namespace fdtd
