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
};

double decay_rate(Complex omega) { return -omega.imag(); }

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

// The terms of a record that a fit of its first three quarters finds again. What fits only noise moves between them.
std::vector<Resonance> repeatable_terms(std::span<const double> record, Band band) {
  const auto second_opinion = fit_exponentials(record.first(record.size() * 3 / 4), band.low, band.high);
  if (second_opinion.empty()) return {};
  const auto length = static_cast<double>(record.size());
  std::vector<Resonance> terms;
  for (const Exponential& term : fit_exponentials(record, band.low, band.high)) {
    const auto distance = [&](const Exponential& other) { return std::abs(other.omega - term.omega); };
    const Exponential& twin = *std::ranges::min_element(second_opinion, {}, distance);
    const double uncertainty = std::max(distance(twin), -decay_rate(term.omega));  // nothing truly grows
    const bool same_place = uncertainty < 0.2 / length + 0.05 * std::abs(decay_rate(term.omega));
    const bool same_size = std::abs(twin.amplitude - term.amplitude) < 0.3 * std::abs(term.amplitude);
    if (same_place && same_size) terms.push_back({term.omega, 2 * std::abs(term.amplitude), uncertainty});
  }
  return terms;
}

// `band` is in radians a step.
std::vector<Resonance> find_resonances(std::span<const double> record, Band band, double least_amplitude) {
  std::vector<Resonance> found;
  double least_decay = -std::numeric_limits<double>::infinity();
  // A term that decays faster than it turns is no resonance.
  for (; record.size() >= shortest_record && least_decay < band.high;
       record = record.first(record.size() / record_ratio)) {
    const double most_decay = most_nepers / static_cast<double>(record.size());
    const auto from_longer_records = std::ssize(found);
    for (const Resonance& term : repeatable_terms(record, band)) {
      const double omega = term.omega.real();
      const double decay = decay_rate(term.omega);
      const bool known = std::any_of(found.begin(), found.begin() + from_longer_records, [&](const Resonance& other) {
        return std::abs(other.omega - term.omega) < 0.2 * decay;
      });
      const bool in_range =
          omega >= band.low && omega <= band.high && decay > least_decay && decay < std::min(most_decay, omega);
      if (in_range && !known && term.amplitude > least_amplitude) found.push_back(term);
    }
    least_decay = 0.8 * most_decay;  // the ranges overlap, so that no mode falls between them
  }
  std::ranges::sort(found, {}, [](const Resonance& mode) { return mode.omega.real(); });
  return found;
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

  double peak = 0;
  for (const double value : signal) peak = std::max(peak, std::abs(value));
  const auto a_step = [&](double frequency) { return std::numbers::pi * std::min(2 * frequency * problem.dt, 1.0); };
  const auto modes = find_resonances(signal.subspan(static_cast<std::size_t>(start)),
                                     {a_step(settings.band.low), a_step(settings.band.high)}, weakest_amplitude * peak);
  MonitorResult result{resonance_table(modes, problem.dt, settings.component)};
  if (modes.empty()) {
    result.warnings.push_back(
        fmt::format("monitor {}: no resonance was found in the band; run for longer, widen the band, or move the "
                    "monitor or the source off a node of the mode",
                    name));
  }
  return result;
}

}  // namespace fdtd
