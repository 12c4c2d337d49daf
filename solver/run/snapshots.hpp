#pragma once

#include <vector>

#include "solver/model/job.hpp"
#include "solver/run/record.hpp"

namespace fdtd {

/// The samples of `c` in the snapshots' region. On an axis where the region holds none, the nearest.
FrameRequest raw_frame(const Grid& grid, const SnapshotSettings& settings, Component c);
/// The same for `c` averaged onto the nodes.
FrameRequest node_frame(const Grid& grid, const SnapshotSettings& settings, Component c);

/// The position of a frame's first value and the distance between its values, on the model's axes.
std::vector<double> frame_origin(const Grid& grid, const FrameRequest& frame);
std::vector<double> frame_spacing(const Grid& grid, const FrameRequest& frame);

/// The bytes of one `Snapshot`; 0 if the job takes none.
std::int64_t snapshot_bytes(const Job& job);

Snapshot take_snapshot(Stepper& stepper, const Grid& grid, const SnapshotSettings& settings);

}  // namespace fdtd
