#pragma once

#include <cstddef>
#include <vector>

#include "solver/analysis/monitors.hpp"
#include "solver/run/record.hpp"

namespace fdtd {

/// The most steps that a record of so many series holds.
Step steps_a_record(std::size_t series);

/// Gathers probe samples, energies and timings into records.
class RecordBuilder {
 public:
  /// `signals` has one entry for each monitor, and grows by what the resonance monitors see.
  RecordBuilder(const Problem& problem, Step timing_batch, std::vector<std::vector<double>>& signals);

  /// The values that the stepper records at each step.
  std::size_t row_length() const { return row_length_; }

  /// Takes the stepper's trace rows for the steps from `first` to `last`.
  void add_traces(Step first, Step last, const std::vector<double>& rows);
  /// Goes to the energy monitors that sample at this step.
  void add_energy(Step step, double energy);
  void add_timing(const Timing& timing);
  /// Ends the timed batch under way, before its time.
  void end_timing();

  /// The steps that the record still has room for.
  Step room() const { return steps_a_record(series_count_) - steps_held_; }
  bool is_full() const { return room() <= 0; }
  /// What was added since the last call.
  Record take(Step step);

 private:
  const Problem& problem_;
  Step timing_batch_;
  std::vector<std::vector<double>>& signals_;
  std::vector<TraceChannel> channels_;
  std::size_t row_length_ = 0;
  std::vector<std::size_t> time_of_monitor_;  // where its series begin in a record
  std::size_t series_count_ = 0;
  Record record_;
  Step steps_held_ = 0;
  Timing open_timing_;
};

}  // namespace fdtd
