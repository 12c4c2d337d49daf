#include "solver/run/event_schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "solver/run/record.hpp"

namespace fdtd {
namespace {

constexpr Step never = std::numeric_limits<Step>::max();
constexpr double batch_seconds = 0.1;
constexpr double longest_batch_seconds = 1.5;

Step next_multiple(Step step, Step unit) { return unit > 0 ? (step / unit + 1) * unit : never; }

std::optional<Step> first_step_without_sources(const Problem& problem) {
  double end = 0;
  for (const Source& source : problem.sources) {
    const std::optional<double> time = end_time(source.waveform);
    if (!time) return std::nullopt;
    end = std::max(end, *time);
  }
  return static_cast<Step>(std::min(std::ceil(end / problem.dt), 1e18));
}

// A run with checkpoints may gain `until_decayed` when it resumes.
bool needs_peak_energy(const Job& job) {
  return job.problem.until_decayed || job.output.checkpoint ||
         !std::ranges::all_of(job.problem.monitors, is_time_series);
}

}  // namespace

EventSchedule::EventSchedule(const Job& job)
    : last_(job.problem.steps),
      until_decayed_(job.problem.until_decayed.has_value()),
      needs_peak_(needs_peak_energy(job)),
      snapshot_every_(job.output.snapshots ? job.output.snapshots->every : 0),
      checkpoint_every_(job.output.checkpoint ? job.output.checkpoint->steps : 0),
      timing_every_(job.output.timing_batch),
      sources_end_(first_step_without_sources(job.problem)) {
  for (const Monitor& monitor : job.problem.monitors) {
    if (const auto* energy = std::get_if<EnergyMonitor>(&monitor.form)) energy_every_.push_back(energy->every);
  }
}

Step EventSchedule::next_event(Step step) const {
  Step next = std::min({last_, next_decay_sample(step), next_multiple(step, snapshot_every_),
                        next_multiple(step, checkpoint_every_), next_multiple(step, timing_every_)});
  for (const Step every : energy_every_) next = std::min(next, next_multiple(step, every));
  return next;
}

bool EventSchedule::monitors_energy(Step step) const {
  return std::ranges::any_of(energy_every_, [&](Step every) { return step % every == 0; });
}

Step EventSchedule::next_decay_sample(Step step) const {
  constexpr Step shortest = 16;
  if (until_decayed_) {
    // The stride grows with the step, so a run overshoots by at most 1/32 and a long one pays for few samples.
    return next_multiple(step, std::max(shortest, static_cast<Step>(std::bit_floor<std::uint64_t>(step / 32))));
  }
  // A warning needs only a rough peak, and energy rises only while a source is on.
  if (!needs_peak_ || !sources_end_ || step >= *sources_end_) return never;
  return next_multiple(step, shortest * ceil_div(*sources_end_, 6 * shortest));
}

BatchSizer::BatchSizer(std::int64_t cells, bool on_gpu, int depth, std::size_t row_length)
    : depth_(depth),
      largest_(std::min(65536.0, 1e6 / static_cast<double>(row_length + 1))),
      // Until a batch has been timed, assume a slow processor with much to do besides the cells.
      step_seconds_(on_gpu ? 2e-5 + static_cast<double>(cells) / 2e10 : 1e-3 + static_cast<double>(cells) / 5e7) {}

Step BatchSizer::size() const {
  const auto steps_in = [&](double seconds) { return static_cast<Step>(std::min(seconds / step_seconds_, largest_)); };
  if (measured_ && static_cast<double>(depth_) * step_seconds_ > longest_batch_seconds) {
    return std::max<Step>(steps_in(longest_batch_seconds), 1);
  }
  return std::max<Step>(steps_in(batch_seconds) / depth_, 1) * depth_;
}

void BatchSizer::observe(Step steps, double seconds) {
  step_seconds_ = std::max(seconds, 1e-9) / static_cast<double>(steps);
  measured_ = true;
}

}  // namespace fdtd
