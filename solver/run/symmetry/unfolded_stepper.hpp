#pragma once

#include <memory>

#include "solver/model/job.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Makes a stepper of the kept part answer for the whole grid: its frames, samples, energy and sketches. Taps read
/// images by themselves, and the arrays of the state, which checkpoints hold, stay those of the kept part.
/// Keeps a reference to `job`.
std::unique_ptr<Stepper> unfolded(std::unique_ptr<Stepper> stepper, const Job& job);

}  // namespace fdtd
