#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/run/event_schedule.hpp"
#include "solver/run/field_samples.hpp"
#include "solver/run/recent_looks.hpp"
#include "solver/run/simulation.hpp"

namespace fdtd {

/// Follows the fields at the monitors and in the whole grid, to tell whether they have died away or become static.
/// All that it remembers is in the loop's state, so a resumed run judges as an unbroken one does.
class DecayWatch {
 public:
  /// It looks at no more of a monitor's samples than this.
  static constexpr std::int64_t samples_a_monitor = 2048;

  /// Keeps references to all but `taps`.
  DecayWatch(const Job& job, std::span<const Tap> taps, const EventSchedule& schedule, Stepper& stepper,
             LoopState& state);

  /// Each is called once for the state's step, if the schedule says so. `energy` goes with `until_decayed`.
  void note_peaks(double energy);
  void look(std::optional<double> energy);

  /// Whether `until_decayed` ends the run at this step.
  bool has_decayed() const;

  /// For each monitor, whether a field stays there that no longer changes.
  std::vector<bool> static_monitors() const;
  std::vector<std::string> zero_frequency_warnings() const;
  /// For a run that has reached its last step.
  std::vector<std::string> truncation_warnings() const;

 private:
  struct Signal {
    IndexRange samples;
    double arrival = 0;  // in steps
  };

  void raise_peaks(std::span<const double> values);
  std::vector<double> take_sketch() const;
  FieldMotion motion_at(int monitor, std::span<const double> values) const;
  FieldMotion motion_in_grid(double energy, std::span<const double> sketch) const;
  double rounding_noise() const;
  bool has_settled(int monitor, std::span<const double> values, double share) const;
  std::string why_spectra_are_cut(const FieldMotion& grid, std::span<const double> values) const;
  std::string why_not_decayed(const FieldMotion& grid, std::span<const double> values) const;

  const Job& job_;
  const EventSchedule& schedule_;
  Stepper& stepper_;
  LoopState& state_;
  FieldSamples samples_;
  std::vector<Signal> signals_;  // by monitor
  double first_static_step_ = 0;
  SketchRequest sketch_;

  std::vector<double>& peaks_;   // by monitor
  std::vector<double>& energy_;  // at the latest look
  std::optional<RecentLooks> at_monitors_;
  RecentLooks sketches_;
};

}  // namespace fdtd
