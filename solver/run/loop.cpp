#include "solver/run/loop.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/cuda/gpu.hpp"
#include "solver/run/divergence.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {

Loop::Loop(const Job& job, const Kernel& kernel, int ranks, Stepper& stepper, RunControl& control)
    : job_(job),
      snapshots_in_bands_(ranks > 1),
      stepper_(stepper),
      control_(control),
      schedule_(job),
      state_(control.resume ? std::move(*control.resume) : LoopState{}),
      records_(job.problem, job.output.timing_batch, state_.signals),
      batches_(job.problem.grid.cells.product(), kernel.backend == "cuda", stepper.depth(), records_.row_length()),
      summary_{.first_step = state_.step},
      finite_step_(control.resume ? state_.step : -1),
      writer_(control.sinks, records_in_flight(snapshot_bytes(job)), finite_step_) {
  state_.signals.resize(job.problem.monitors.size());
}

RunSummary Loop::run() {
  start();
  std::optional<Ending> end;
  while (!(end = ending())) {
    if (checkpoint_is_due()) {
      settle(false);
      save_checkpoint();
    }
    advance();
    sample();
    if (control_.show_progress) control_.show_progress(state_.step);
  }
  summary_.ending = *end;
  summary_.last_step = state_.step;
  finish();
  return summary_;
}

void Loop::start() {
  if (!control_.resume) {
    const Stopwatch clock;
    stepper_.start();
    summary_.start_seconds = clock.seconds();
    records_.add_traces(0, 0, stepper_.take_traces());
    sample();
  } else if (schedule_.follows_decay(state_.step)) {
    follow_decay(stepper_.energy());  // the run may have stopped here for that reason
  }
}

void Loop::advance() {
  const ProfileRange range("advance");
  const Stopwatch wall;
  const Step first = state_.step;
  const Step count = std::min(batches_.size(), schedule_.next_event(first) - first);
  const double seconds = stepper_.advance(first, count);
  state_.step += count;
  summary_.stepping_seconds += seconds;
  records_.add_timing({first, count, seconds});
  records_.add_traces(first + 1, state_.step, stepper_.take_traces());
  batches_.observe(count, wall.seconds());
}

void Loop::sample() {
  const Step step = state_.step;
  if (schedule_.monitors_energy(step) || schedule_.follows_decay(step)) {
    const double energy = stepper_.energy();
    records_.add_energy(step, energy);
    if (schedule_.follows_decay(step)) follow_decay(energy);
  }
  const bool snapshot = schedule_.takes_snapshot(step);
  // A frame counts only once it is committed, which is worth a larger share of the time.
  const bool commit =
      step == 0 || (snapshot ? finite_checks_.is_due(0.15) : finite_checks_.is_due() && !writer_.is_busy());
  if (commit || snapshot || records_.is_full()) send(snapshot, commit);
}

void Loop::follow_decay(double energy) {
  state_.peak_energy = std::max(state_.peak_energy, energy);
  const std::optional<double>& share = job_.problem.until_decayed;
  decayed_ = share && schedule_.sources_are_over(state_.step) && energy < *share * state_.peak_energy;
}

std::optional<Ending> Loop::ending() const {
  if (decayed_) return Ending::decayed;
  if (state_.step >= job_.problem.steps) return Ending::last_step;
  if (control_.is_interrupted && control_.is_interrupted()) return Ending::interrupted;
  return std::nullopt;
}

bool Loop::checkpoint_is_due() const {
  const auto& settings = job_.output.checkpoint;
  if (!settings || state_.step == summary_.first_step) return false;
  return settings->steps > 0 ? schedule_.takes_checkpoint(state_.step)
                             : since_checkpoint_.seconds() >= settings->seconds;
}

// The record goes out even if its fields are bad, because its earlier samples may be good.
void Loop::send(bool with_snapshot, bool commit) {
  const ProfileRange range("record");
  writer_.wait_for_room();
  Record record = records_.take(state_.step);
  if (with_snapshot) {
    const auto snapshot = snapshots_in_bands_ ? view_snapshot : take_snapshot;
    record.snapshot = snapshot(stepper_, job_.problem.grid, *job_.output.snapshots);
  }
  try {
    if (commit) require_finite();
  } catch (const Divergence&) {
    hand_over(std::move(record), false);
    throw;
  }
  hand_over(std::move(record), commit);
}

void Loop::hand_over(Record record, bool commit) {
  if (record.snapshot.is_view) {
    writer_.write_here(std::move(record), commit);
  } else {
    writer_.push(std::move(record), commit);
  }
}

void Loop::require_finite() {
  if (finite_step_ == state_.step) return;
  finite_checks_.spend([&] {
    if (const auto place = stepper_.find_non_finite()) throw Divergence{finite_step_, state_.step, *place};
  });
  finite_step_ = state_.step;
}

// Leaves everything up to this step checked, written and committed.
void Loop::settle(bool with_snapshot) {
  records_.end_timing();
  send(with_snapshot, true);
  writer_.drain();
}

void Loop::save_checkpoint() {
  if (!control_.save_checkpoint) return;
  const ProfileRange range("checkpoint");
  for (Sink* sink : control_.sinks) sink->sync();
  control_.save_checkpoint(stepper_, state_);
  since_checkpoint_.restart();
}

void Loop::finish() {
  const bool complete = summary_.ending != Ending::interrupted;
  settle(complete && job_.output.snapshots && !schedule_.takes_snapshot(state_.step));
  if (!complete || job_.output.checkpoint || control_.resume) save_checkpoint();
  analyse();
  for (Sink* sink : control_.sinks) sink->close(state_.step, complete);
}

void Loop::analyse() {
  const ProfileRange range("analyse");
  const Problem& problem = job_.problem;
  const std::vector<Tap> taps = make_taps(problem);
  const SumsReader read_band = [&](int tap, IndexRange band) {
    std::vector<Complex> sums(band.count);
    stepper_.read_sums(tap, band.first, sums);
    return sums;
  };
  const SpectrumReader read = [&](int tap) {
    return join_bands([&](IndexRange band) { return read_band(tap, band); }, taps[tap].sum_count());
  };
  std::vector<std::string> spectra;
  for (int index = 0; index < std::ssize(problem.monitors); ++index) {
    const auto& [name, form] = problem.monitors[index];
    const bool resonances = std::holds_alternative<ResonanceMonitor>(form);
    const bool slow = resonances || std::holds_alternative<FarFieldMonitor>(form);
    if (is_time_series(problem.monitors[index]) || (slow && summary_.ending == Ending::interrupted)) continue;

    MonitorResult result;
    if (std::holds_alternative<DftMonitor>(form)) {
      result = analyse_dft_in_bands(problem, index, taps, read_band);
      for (Sink* sink : control_.sinks) sink->write_monitor_in_bands(name, result.datasets, result.banded);
    } else {
      result = resonances ? analyse_resonances(problem, index, state_.signals[index])
                          : analyse_spectra(problem, index, taps, read, state_.step);
      for (Sink* sink : control_.sinks) sink->write_monitor(name, result.datasets);
    }
    summary_.warnings.insert(summary_.warnings.end(), result.warnings.begin(), result.warnings.end());
    if (!resonances) spectra.push_back(name);
  }
  if (summary_.ending == Ending::last_step) warn_if_not_decayed(spectra);
}

void Loop::warn_if_not_decayed(const std::vector<std::string>& spectra) {
  constexpr double tolerable_share = 1e-4;  // fields at 1% of their peak
  const std::optional<double>& wanted = job_.problem.until_decayed;
  if (spectra.empty() && !wanted) return;
  const double energy = stepper_.energy();
  const double share = energy > 0 ? energy / std::max(energy, state_.peak_energy) : 0;
  const bool driven = !schedule_.sources_are_over(state_.step);
  const std::string state = driven ? "a source was still on" : fmt::format("the energy was {:.2g} of its peak", share);

  if (!spectra.empty() && (driven || share > tolerable_share)) {
    summary_.warnings.push_back(
        fmt::format("the fields had not decayed when the spectra of '{}' were taken ({}), so these carry a truncation "
                    "error; run longer{}",
                    fmt::join(spectra, "', '"), state, wanted ? "" : ", and let time.until_decayed end the run"));
  } else if (wanted && (driven || share >= *wanted)) {
    summary_.warnings.push_back(
        fmt::format("the last step came before the fields had decayed to time.until_decayed = {:g} ({}); run longer",
                    *wanted, state));
  }
}

Step Loop::last_finite_step() {
  try {
    require_finite();
  } catch (...) {
    return finite_step_;  // the device may be what failed
  }
  return state_.step;
}

double Loop::seconds_from_step_zero() const {
  const auto timed_steps = static_cast<double>(std::max<Step>(state_.step - summary_.first_step, 1));
  return summary_.stepping_seconds / timed_steps * static_cast<double>(state_.step);
}

}  // namespace fdtd
