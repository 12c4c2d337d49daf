#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/analysis/monitors.hpp"
#include "solver/sampling/monitors/surface.hpp"

namespace fdtd {

/// F(f) = sum F(t) exp(+i 2 pi f t) dt of one component over a box of samples.
struct Spectrum {
  Box box;
  std::vector<Complex> values;  // [frequency][sample]

  const Complex& at(std::size_t frequency, Index3 sample) const {
    return values[frequency * static_cast<std::size_t>(box.size()) + static_cast<std::size_t>(box.offset(sample))];
  }
};

struct SheetSpectra {
  Sheet sheet;
  Spectrum e;
  Spectrum h;
};

/// Sorts the spectra of a surface monitor's taps by sheet.
std::vector<SheetSpectra> on_surface(const Grid& grid, const Region& region, std::vector<Spectrum> spectra);

/// The integral of Re(E x conj(H)) over a surface, as the dataset `flux`.
Dataset flux_through(const Grid& grid, std::span<const SheetSpectra> surface, std::size_t frequencies);

/// The shape [frequency, z, y, x], with the axes that the model has.
std::vector<std::size_t> spectrum_shape(const Grid& grid, std::size_t frequencies, Index3 samples);

/// The units of a component's spectrum.
std::string spectrum_units(Component c);

/// The units of the spectrum of a power: per metre of z in 2D.
std::string power_units(const Grid& grid);

/// Adds the dataset `incident` if the problem has a plane wave.
void add_incident(MonitorResult& result, const Problem& problem, std::span<const double> frequencies, Step steps);

/// One component of a dft monitor, from the values of its tap's `Spectrum`.
BandedDataset dft_dataset(const Grid& grid, const DftMonitor& dft, Component c, BandReader spectrum);

// What each kind of monitor makes of the spectra of its taps, beside `frequency` and `incident`.
MonitorResult analyse(const Problem& problem, const DftMonitor& dft, std::vector<Spectrum> spectra);
MonitorResult analyse(const Problem& problem, const FluxMonitor& flux, std::vector<Spectrum> spectra);
MonitorResult analyse(const Problem& problem, const FarFieldMonitor& far, std::vector<Spectrum> spectra);
MonitorResult analyse(const Problem& problem, const ModeMonitor& port, std::vector<Spectrum> spectra);

}  // namespace fdtd
