#pragma once

#include <string>
#include <vector>

#include "solver/plan/plan.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Everything that can be seen of a stepper: its state, traces, spectra, energy and frames.
struct Outcome {
  struct Part {
    std::string name;
    Box box;
    std::vector<double> values;
  };
  std::vector<Part> parts;

  /// The largest magnitude; not a number if any value is not finite.
  double peak() const;
  /// That of the first field.
  double field_peak() const { return Outcome{{parts.front()}}.peak(); }
};

Outcome outcome_of(Stepper& stepper, const Plan& plan, bool with_frames = true);

inline const std::string no_difference = "no difference";

/// Names the first value that differs, or gives `no_difference`.
std::string first_difference(const Outcome& actual, const Outcome& expected);

/// Spoils what must not matter: the ghosts, and the padding of rows beside them.
void poison(Stepper& stepper, const Plan& plan);

/// Does what a checkpoint does.
void copy_state(Stepper& from, Stepper& to, const Plan& plan);

}  // namespace fdtd
