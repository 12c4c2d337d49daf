#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/actions.hpp"
#include "solver/tiling/tile_shape.hpp"

// What each warp of a tile does for the features that meet it, worked out before the run.
namespace fdtd {

/// 2D: the threads whose packs meet a feature keep its state in a *local state*, in groups of this many. A group holds
/// its threads' first rows, then their second rows, and so on, so a thread finds each of its rows at a constant offset.
inline constexpr int local_state_group = 8;

/// The part of a task that a warp loads at once.
struct alignas(pack_bytes) TaskHead {
  int action = 0;              // see `action_of`
  unsigned lanes = 0;          // 2D and 3D: those whose packs meet the feature, one bit each
  int local_state = 0;         // 2D and 3D: its offset, in samples
  int local_state_thread = 0;  // 2D: the number that lane 0 has in the local state, or would have

  std::int64_t table = 0;        // the offset of uniform coefficients; else, in 2D, of the warp's lowest sample's
  int to_uptake = 0;             // 2D, absorb: from a decay in the table
  std::uint16_t rows = 0;        // 2D: those that meet the feature, one bit each
  bool state_is_shared = false;  // 2D: else it lies in the block's scratch memory
};

/// One warp's work on one feature. A tile advances a private copy of the feature's state, halo included.
struct Task {
  TaskHead head;
  int local_state_next = 0;  // 2D: from one state array to the next
  Feature feature;
};

/// All the tasks of one warp, by half of the step.
struct WarpTaskRange {
  int half_start[3]{};
};

/// The tasks of one tile, with the memory that their local states take.
struct TileWork {
  std::vector<Task> tasks;
  std::vector<WarpTaskRange> warp_ranges;  // one for each warp; none if there is no task
  std::int64_t shared_bytes = 0;           // with what the shape itself needs
  std::int64_t scratch = 0;                // samples
  std::int64_t cost = 0;                   // a rough one, for sorting
};

/// For the tile at `origin`. Only its `owned` samples are recorded. Its `faces` get local states, but no tasks.
TileWork assign_tasks(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, Index3 origin, const Box& owned);

}  // namespace fdtd
