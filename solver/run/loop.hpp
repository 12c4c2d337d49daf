#pragma once

#include "solver/run/decay.hpp"
#include "solver/run/event_schedule.hpp"
#include "solver/run/record_builder.hpp"
#include "solver/run/simulation.hpp"
#include "solver/run/stopwatch.hpp"
#include "solver/run/writer.hpp"

namespace fdtd {

/// The time loop: advance to the next event, time it, and hand records to the sinks.
class Loop {
 public:
  Loop(const Job& job, const Kernel& kernel, Executor& executor, Stepper& stepper, RunControl& control);

  /// Throws Divergence if the fields stop being finite, and RunError if they grow by themselves.
  RunSummary run();

  // For saving what can be saved after `run` has thrown.
  /// Returns the step up to which the sinks hold everything.
  Step stop_writing() { return writer_.stop(); }
  Step last_finite_step();
  double seconds_from_step_zero() const;

 private:
  void start();
  void advance();
  void sample();
  double energy();
  void require_no_growth();
  std::optional<Ending> ending() const;
  bool checkpoint_is_due() const;

  void send(bool with_snapshot, bool commit);
  void hand_over(Record record, bool commit);
  void require_finite();
  void settle(bool with_snapshot);
  void save_checkpoint();
  void finish();
  void analyse();
  void save_spare_checkpoint();
  double checkpoint_seconds() const;

  const Job& job_;
  Executor& executor_;
  Stepper& stepper_;
  RunControl& control_;
  EventSchedule schedule_;
  LoopState state_;
  RecordBuilder records_;
  BatchSizer batches_;
  RunSummary summary_;
  DecayWatch decay_;
  std::optional<double> energy_;  // at this step
  Step checkpoint_step_ = -1;
  Step finite_step_;
  Ration finite_checks_{0.05};
  Stopwatch since_checkpoint_;
  Writer writer_;
};

}  // namespace fdtd
