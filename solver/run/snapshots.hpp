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

/// The frames up to `step`: those on schedule, and with `ends_there` the run's last, which may be off schedule.
inline std::int64_t frame_count(const SnapshotSettings& settings, Step step, bool ends_there) {
  return (ends_there ? ceil_div(step, settings.every) : step / settings.every) + 1;
}

/// The bytes of one `Snapshot`; 0 if the job takes none.
std::int64_t snapshot_bytes(const Job& job);

Snapshot take_snapshot(Stepper& stepper, const Grid& grid, const SnapshotSettings& settings);

}  // namespace fdtd
