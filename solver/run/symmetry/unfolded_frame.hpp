#pragma once

#include <memory>

#include "solver/model/problem.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// A frame of the whole grid, from a stepper of the kept part. Only that part leaves the device, and the thread that
/// waits for the frame mirrors it.
std::unique_ptr<PendingFrame> capture_unfolded(Stepper& stepper, const Problem& problem, Precision precision,
                                               const FrameRequest& request);

}  // namespace fdtd
