#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/actions.hpp"
#include "solver/tiling/local_memory.hpp"
#include "solver/tiling/tile_shape.hpp"

// What each warp of a tile does for the features that meet it, worked out before the run.
namespace fdtd {

/// 2D: the threads whose packs meet a CPML keep its state in a *local state*, in groups of this many. A group holds
/// its threads' first rows, then their second rows, and so on, so a thread finds each of its rows at a constant offset.
inline constexpr int local_state_group = 8;

/// The part of a task that a warp loads at once.
struct alignas(pack_bytes) TaskHead {
  int action = 0;              // see `action_of`
  unsigned lanes = 0;          // 2D: those whose packs meet the feature, one bit each
  int local_state = 0;         // 2D: its offset, in samples
  int local_state_thread = 0;  // 2D: the number that lane 0 has in the local state, or would have

  std::int64_t table = 0;        // 2D: the offset of the coefficients of the warp's lowest sample
  int to_uptake = 0;             // 2D, absorb: from a decay in the table
  std::uint16_t rows = 0;        // 2D: those that meet the feature, one bit each
  bool state_is_shared = false;  // 2D: else it lies in the block's scratch memory
};

/// One warp's work on one feature. A tile advances a private copy of the feature's state, halo included.
struct Task {
  TaskHead head;
  Feature feature;
};

/// A warp's tasks come in groups: for each half of a step, those that act in every step, and then the taps.
inline constexpr int task_groups = 4;
FDTD_PORTABLE constexpr int task_group(Half half, bool is_tap) { return 2 * index_of(half) + (is_tap ? 1 : 0); }

/// All the tasks of one warp.
struct WarpTaskRange {
  int group_start[task_groups + 1]{};
};

/// The tasks of one tile.
struct TileWork {
  std::vector<Task> tasks;
  std::vector<WarpTaskRange> warp_ranges;  // one for each warp; none if there is no task
  std::int64_t cost = 0;                   // a rough one, for sorting
};

/// For the tile at `origin`. Only its `owned` samples are recorded.
TileWork assign_tasks(const Plan& plan, const TileShape& shape, Index3 origin, const Box& owned, LocalMemory& memory);

}  // namespace fdtd
