#pragma once

#include <functional>
#include <memory>

#include "solver/model/problem.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Takes a frame that lies within the kept part.
using KeptFrames = std::function<std::unique_ptr<PendingFrame>(const FrameRequest&)>;

/// A frame of the whole grid, from such frames. The thread that waits for it does the mirroring.
std::unique_ptr<PendingFrame> unfolded_frame(const Grid& grid, const Symmetry& symmetry, Precision precision,
                                             const FrameRequest& request, const KeptFrames& capture);

}  // namespace fdtd
