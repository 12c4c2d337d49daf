#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/core.h>

#include "solver/analysis/filter_diagonalization.hpp"
#include "solver/analysis/monitors.hpp"
#include "solver/plan/sources/ray.hpp"

namespace fdtd {
namespace {

constexpr std::size_t shortest_record = 16;
constexpr double weakest_amplitude = 1e-6;  // of the signal's peak: just above the noise of float32

// A mode that loses more nepers than this over a record is too broad for a window of its bins. It is sought in a
// record that is shorter by `record_ratio`.
constexpr double most_nepers = 64;
constexpr std::size_t record_ratio = 8;

struct Resonance {
  Complex omega;  // radians a step
  double amplitude = 0;
  double uncertainty = 0;  // of omega
  bool is_repeatable = false;
};

double decay_rate(Complex omega) { return -omega.imag(); }
double fastest_decay_in(std::span<const double> record) { return most_nepers / static_cast<double>(record.size()); }

// The first step at which no source acts. A plane wave acts until its end has crossed its box.
double first_quiet_step(const Problem& problem) {
  double time = 0;
  for (const Source& source : problem.sources) {
    double end = end_time(source.waveform).value_or(std::numeric_limits<double>::infinity());
    if (const auto* wave = std::get_if<PlaneWave>(&source.form)) {
      const Ray ray = trace_ray(problem, *wave);
      end += ray.length / ray.speed;
    }
    time = std::max(time, end + problem.dt);
  }
  return std::ceil(time / problem.dt);
}

double peak_of(std::span<const double> signal) {
  double peak = 0;
  for (const double value : signal) peak = std::max(peak, std::abs(value));
  return peak;
}

// The terms of a record in the band, each checked against a fit of the first seven eighths. What fits only noise, or
// stands for several modes, moves between the two.
std::vector<Resonance> checked_terms(std::span<const double> record, Band band) {
  const auto second_opinion = fit_exponentials(record.first(record.size() * 7 / 8), band.low, band.high);
  if (second_opinion.empty()) return {};
  const auto length = static_cast<double>(record.size());
  std::vector<Resonance> terms;
  for (const Exponential& term : fit_exponentials(record, band.low, band.high)) {
    const double decay = decay_rate(term.omega);
    if (term.omega.real() < std::max(band.low, decay) || term.omega.real() > band.high) continue;
    const auto distance = [&](const Exponential& other) { return std::abs(other.omega - term.omega); };
    const Exponential& twin = *std::ranges::min_element(second_opinion, {}, distance);
    const double uncertainty = std::max(distance(twin), -decay);  // nothing truly grows
    const bool same_place = uncertainty < 0.5 / length + 0.05 * std::abs(decay);
    const bool same_size = std::abs(twin.amplitude - term.amplitude) < 0.3 * std::abs(term.amplitude);
    terms.push_back({term.omega, 2 * std::abs(term.amplitude), uncertainty, same_place && same_size});
  }
  return terms;
}

// Appends the modes that die too early in `record` for its own fit. A term that decays faster than it turns is none.
void add_broad_resonances(std::vector<Resonance>& modes, std::span<const double> record, Band band) {
  while (record.size() / record_ratio >= shortest_record && fastest_decay_in(record) < band.high) {
    const double slowest = 0.8 * fastest_decay_in(record);  // the ranges overlap, so that no mode falls between them
    record = record.first(record.size() / record_ratio);
    const auto from_longer_records = std::ssize(modes);
    for (const Resonance& term : checked_terms(record, band)) {
      const double decay = decay_rate(term.omega);
      if (!term.is_repeatable || decay < slowest || decay > fastest_decay_in(record)) continue;
      const auto is_same = [&](const Resonance& other) { return std::abs(other.omega - term.omega) < 0.2 * decay; };
      if (std::none_of(modes.begin(), modes.begin() + from_longer_records, is_same)) modes.push_back(term);
    }
  }
}

struct Findings {
  std::vector<Resonance> modes;
  bool has_unresolved = false;  // something strong rings on that the record is too short to fit
};

// `band` is in radians a step.
Findings find_resonances(std::span<const double> record, Band band, double least_amplitude) {
  Findings findings;
  const double strong = 0.05 * peak_of(record);
  for (const Resonance& term : checked_terms(record, band)) {
    const double decay = decay_rate(term.omega);
    if (term.is_repeatable) {
      if (decay < fastest_decay_in(record)) findings.modes.push_back(term);
    } else if (term.amplitude > std::max(strong, least_amplitude) && decay * static_cast<double>(record.size()) < 3) {
      findings.has_unresolved = true;
    }
  }
  add_broad_resonances(findings.modes, record, band);
  std::erase_if(findings.modes, [&](const Resonance& mode) { return mode.amplitude <= least_amplitude; });
  std::ranges::sort(findings.modes, {}, [](const Resonance& mode) { return mode.omega.real(); });
  return findings;
}

std::vector<Dataset> resonance_table(const std::vector<Resonance>& modes, double dt, Component c) {
  const auto column = [&](const char* name, std::string_view units, auto value_of) {
    std::vector<double> values(modes.size());
    std::ranges::transform(modes, values.begin(), value_of);
    return Dataset{name, {modes.size()}, values, std::string(units)};
  };
  const auto quality = [](const Resonance& mode) {
    return 0.5 / std::max(std::abs(decay_rate(mode.omega)) / mode.omega.real(), std::numeric_limits<double>::epsilon());
  };
  return {
      column("frequency", "Hz", [&](const Resonance& mode) { return mode.omega.real() / (2 * std::numbers::pi * dt); }),
      column("q", "1", quality), column("amplitude", units_of(c), [](const Resonance& mode) { return mode.amplitude; }),
      column("error", "1", [](const Resonance& mode) { return mode.uncertainty / std::abs(mode.omega); })};
}

}  // namespace

MonitorResult analyse_resonances(const Problem& problem, int monitor, std::span<const double> signal) {
  const std::string& name = problem.monitors[monitor].name;
  const auto& settings = std::get<ResonanceMonitor>(problem.monitors[monitor].form);
  const double start = first_quiet_step(problem);
  if (start + shortest_record > static_cast<double>(signal.size())) {
    return {resonance_table({}, problem.dt, settings.component),
            {fmt::format("monitor {}: the sources act until step {}, which leaves no signal to find resonances in; "
                         "run for longer",
                         name, start)}};
  }

  const auto a_step = [&](double frequency) { return std::numbers::pi * std::min(2 * frequency * problem.dt, 1.0); };
  const auto [modes, has_unresolved] =
      find_resonances(signal.subspan(static_cast<std::size_t>(start)),
                      {a_step(settings.band.low), a_step(settings.band.high)}, weakest_amplitude * peak_of(signal));
  MonitorResult result{resonance_table(modes, problem.dt, settings.component)};
  if (has_unresolved) {
    result.warnings.push_back(fmt::format(
        "monitor {}: the signal after the sources end is too short to resolve some strong resonances, which are left "
        "out; run for longer",
        name));
  } else if (modes.empty()) {
    result.warnings.push_back(
        fmt::format("monitor {}: no resonance was found in the band; run for longer, widen the band, or move the "
                    "monitor or the source off a node of the mode",
                    name));
  }
  return result;
}

}  // namespace fdtd
