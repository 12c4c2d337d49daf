#pragma once

#include <optional>
#include <vector>

#include "solver/model/job.hpp"

namespace fdtd {

/// The steps at which a run samples or may stop. They follow from the job alone: never from the kernel, the clock or
/// the run's length, so that a resumed run does what an unbroken one does.
class EventSchedule {
 public:
  explicit EventSchedule(const Job& job);

  /// The first step after `step` at which a batch must end.
  Step next_event(Step step) const;

  bool takes_snapshot(Step step) const { return is_multiple(step, snapshot_every_); }
  bool takes_checkpoint(Step step) const { return is_multiple(step, checkpoint_every_); }
  bool monitors_energy(Step step) const;
  /// Whether the energy is sampled here to follow its rise and decay.
  bool follows_decay(Step step) const { return needs_peak_ && (step == 0 || next_decay_sample(step - 1) == step); }
  bool sources_are_over(Step step) const { return sources_end_ && step >= *sources_end_; }

 private:
  static bool is_multiple(Step step, Step unit) { return unit > 0 && step % unit == 0; }
  Step next_decay_sample(Step step) const;

  Step last_;
  bool until_decayed_;
  bool needs_peak_;
  Step snapshot_every_;
  Step checkpoint_every_;
  Step timing_every_;
  std::vector<Step> energy_every_;
  std::optional<Step> sources_end_;
};

/// Sizes batches by the clock: long enough to hide their overhead, short enough to answer Ctrl-C.
class BatchSizer {
 public:
  /// `row_length` values are held for each step until the batch ends.
  BatchSizer(std::int64_t cells, bool on_gpu, int depth, std::size_t row_length);

  /// A multiple of `depth`, unless even one pass would keep Ctrl-C waiting.
  Step size() const;
  void observe(Step steps, double seconds);

 private:
  Step depth_;
  double largest_;
  double step_seconds_;
  bool measured_ = false;
};

}  // namespace fdtd
