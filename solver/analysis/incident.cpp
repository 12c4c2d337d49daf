#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "solver/analysis/spectra.hpp"
#include "solver/sampling/sources/ray.hpp"

namespace fdtd {
namespace {

// The spectrum of a waveform as a run of `steps` steps samples it.
std::vector<Complex> sampled_spectrum(const Waveform& waveform, std::span<const double> frequencies, double dt,
                                      Step steps, const AnalysisProgress& progress) {
  const auto end = end_time(waveform);
  if (end && *end < static_cast<double>(steps) * dt) steps = static_cast<Step>(*end / dt) + 1;
  std::vector<Complex> turns;
  for (const double frequency : frequencies) turns.push_back(std::polar(1.0, 2 * std::numbers::pi * frequency * dt));
  std::vector<Complex> sums(frequencies.size());
  constexpr Step steps_at_once = 1 << 14;
  constexpr std::int64_t frequencies_at_once = 16;
  std::vector<double> values;
  for (Step last = steps; last >= 0; last -= steps_at_once) {  // Horner's rule
    values.resize(std::min(steps_at_once, last + 1));
    for (Step k = 0; k < std::ssize(values); ++k)
      values[k] = value_at(waveform, static_cast<double>(last - k) * dt) * dt;
    const AnalysisProgress in_block = progress.pieces(steps - last, std::ssize(values), steps + 1);
    in_parallel(ceil_div(std::ssize(sums), frequencies_at_once), in_block, [&](std::int64_t group) {
      const auto own = std::span(sums).subspan(group * frequencies_at_once);
      std::vector<Complex> running(own.begin(), own.begin() + std::min(frequencies_at_once, std::ssize(own)));
      const Complex* own_turns = &turns[group * frequencies_at_once];
      for (const double value : values) {
        for (std::size_t f = 0; f < running.size(); ++f) running[f] = running[f] * own_turns[f] + value;
      }
      std::ranges::copy(running, own.begin());
    });
  }
  return sums;
}

// The sine of the phase that the wave gains in half a cell of its ray, or 1 if the grid cannot carry it.
double half_cell_sine(const Ray& ray, double frequency, double dt) {
  return std::min(ray.spacing / (ray.speed * dt) * std::abs(std::sin(std::numbers::pi * frequency * dt)), 1.0);
}

// The plane waves of one direction, which interfere the same way everywhere.
struct Beam {
  Ray ray;
  std::vector<std::array<Complex, 3>> e;  // by frequency, at the grid's origin
};

}  // namespace

void add_incident(MonitorResult& result, const Problem& problem, std::span<const double> frequencies, Step steps,
                  const AnalysisProgress& progress) {
  std::map<Vec3, Beam> beams;
  for (const Source& source : problem.sources) {
    const auto* wave = std::get_if<PlaneWave>(&source.form);
    if (wave == nullptr) continue;
    const Ray ray = trace_ray(problem, *wave);
    double start = 0;
    for (int axis = 0; axis < 3; ++axis) start += ray.direction[axis] * problem.grid.distance(axis, 0, ray.start[axis]);

    Beam& beam = beams.try_emplace(ray.direction, Beam{ray, {}}).first->second;
    beam.e.resize(frequencies.size());
    const AnalysisProgress in_source =
        progress.pieces(&source - problem.sources.data(), 1, std::ssize(problem.sources));
    const std::vector<Complex> spectrum = sampled_spectrum(source.waveform, frequencies, problem.dt, steps, in_source);
    for (std::size_t f = 0; f < frequencies.size(); ++f) {
      const double wave_number = 2 * std::asin(half_cell_sine(ray, frequencies[f], problem.dt)) / ray.spacing;
      const Complex e = source.amplitude * spectrum[f] * std::polar(1.0, -wave_number * start);
      for (int axis = 0; axis < 3; ++axis) beam.e[f][axis] += wave->polarization[axis] * e;
    }
  }
  if (beams.empty()) return;

  // A flux monitor multiplies E with H half a cell away, and so does this: their ratio is then free of that cosine.
  std::vector<double> incident(frequencies.size());
  for (const auto& [direction, beam] : beams) {
    for (std::size_t f = 0; f < frequencies.size(); ++f) {
      const double cosine = std::sqrt(1 - std::pow(half_cell_sine(beam.ray, frequencies[f], problem.dt), 2));
      for (const Complex e : beam.e[f]) incident[f] += std::norm(e) * cosine / beam.ray.impedance;
    }
  }
  result.datasets.push_back({"incident", {frequencies.size()}, incident, "W s^2/m^2"});
}

}  // namespace fdtd
