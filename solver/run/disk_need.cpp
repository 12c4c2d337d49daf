#include "solver/run/disk_need.hpp"

#include <algorithm>

#include "solver/run/material_maps.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {

double disk_need(const Job& job, std::span<const Tap> taps) {
  const Problem& problem = job.problem;
  const auto real = [](auto count) { return static_cast<double>(count); };
  const double nodes = real(problem.grid.nodes().size());
  const double material_bytes = real(material_map_count(problem) * sizeof(float));

  constexpr double small_files = 3e4;
  double bytes = small_files + nodes * material_bytes;
  double spectra = 0;
  for (const Tap& tap : taps) {
    const auto& form = problem.monitors[tap.monitor].form;
    const auto* flux = std::get_if<FluxMonitor>(&form);
    const double sums = real(tap.box.size()) * real(tap.frequencies.size() * sizeof(Complex));
    spectra += sums;
    if (flux != nullptr ? flux->stores_fields : std::holds_alternative<DftMonitor>(form)) bytes += sums;
  }
  for (const Monitor& monitor : problem.monitors) {
    const auto* far = std::get_if<FarFieldMonitor>(&monitor.form);
    if (far == nullptr) continue;
    bytes +=
        real(far->frequencies.size() * far->phi.size() * std::max<std::size_t>(far->theta.size(), 1) * sizeof(double));
  }
  for (const TimeSeries& series : time_series(problem)) bytes += real(series.length_at(problem.steps) * sizeof(double));
  if (job.output.timing_batch > 0) bytes += 24 * real(problem.steps / job.output.timing_batch);

  if (const auto& snapshots = job.output.snapshots) {
    double frame = real(snapshot_bytes(job));
    if (snapshots->vtk) {
      const double points = real(node_frame(problem.grid, *snapshots, Component::u).shape().product());
      const double fields = points * real(snapshots->components.size() * bytes_of(job.run.precision));
      frame += points * material_bytes + (snapshots->vtk_inline ? (fields + points * material_bytes) / 3 : 0);
    }
    bytes += frame * real(frame_count(*snapshots, problem.steps, true));
  }
  if (job.output.checkpoint) {
    const double arrays = problem.grid.model == Model::wave1d ? 2 : real(components(problem.grid.model).size());
    bytes += 2 * (nodes * arrays * bytes_of(job.run.precision) + spectra);  // the old stays until the new is whole
  }
  return bytes;
}

}  // namespace fdtd
