#pragma once

#include <functional>
#include <memory>
#include <string>

#include "solver/model/job.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Thrown by the loop: the fields were finite at step `good` (-1 if never) and not at step `bad`.
struct Divergence {
  Step good = -1;
  Step bad = 0;
  SampleLocation place;
};

/// Replays the run from step 0 to close in on the first bad step, when the fault has not yet spread.
/// One replay takes `replay_seconds`; it makes as many as a few seconds allow.
Divergence narrow(Divergence known, double replay_seconds,
                  const std::function<std::unique_ptr<Stepper>()>& make_stepper);

/// The step, the place and the likely cause.
std::string describe(const Divergence& divergence, const Job& job);

}  // namespace fdtd
