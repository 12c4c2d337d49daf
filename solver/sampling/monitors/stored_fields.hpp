#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/model/problem.hpp"
#include "solver/sampling/monitors/surface.hpp"

namespace fdtd {

// A flux monitor stores the spectra on its surface in its group `fields`, so that another run can subtract them.

/// Such as "fields/x_min/Ez".
std::string stored_name(const Sheet& sheet, Component c);

/// The datasets that say where and how the spectra were sampled.
std::vector<Dataset> stored_layout(const Problem& problem, const FluxMonitor& flux);

/// Throws InputError unless `flux.subtract` was recorded on the same samples, at the same frequencies.
void check_subtraction(const Problem& problem, const FluxMonitor& flux);

/// From a `flux.subtract` that passed the check: one spectrum, as [frequency][sample], and that run's time step.
std::span<const Complex> subtracted_spectrum(const FluxMonitor& flux, const Sheet& sheet, Component c);
double subtracted_dt(const FluxMonitor& flux);

}  // namespace fdtd
