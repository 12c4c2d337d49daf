#pragma once

#include <functional>
#include <optional>

#include "solver/run/stopwatch.hpp"

namespace fdtd {

/// Thrown through an analysis that a signal has ended.
struct AnalysisAbandoned {};

/// Decides, from how fast an analysis goes, when it is worth a checkpoint and when a signal ends it.
class AnalysisPacer {
 public:
  /// `save_checkpoint` is empty if there is one already, or can be none. It is called at most once.
  AnalysisPacer(std::function<bool()> is_interrupted, std::function<void()> save_checkpoint, double checkpoint_seconds);

  /// Starts a piece of work, to which later shares refer.
  void begin() { piece_.restart(); }
  /// Saves the checkpoint if the analysis will take longer than that does. Throws AnalysisAbandoned after a signal,
  /// unless finishing is the quicker way out.
  void computed(double share);
  /// For results on their way to a sink. It saves no checkpoint, which would have the same sums to write.
  void wrote(double share);

  /// Without the time of the checkpoint.
  double seconds() const { return all_.seconds() - saving_seconds_; }

 private:
  double seconds_left(double share) const;

  std::function<bool()> is_interrupted_;
  std::function<void()> save_checkpoint_;
  double checkpoint_seconds_;
  double saving_seconds_ = 0;
  Stopwatch all_;
  Stopwatch piece_;
  std::optional<Stopwatch> since_signal_;
};

}  // namespace fdtd
