#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/tasks.hpp"

namespace fdtd {

/// A plain tile has uniform gains and no features. In a dielectric one, only the gains of E vary.
enum class TileKind : std::uint8_t { plain, dielectric, general };

struct alignas(pack_bytes) Tile {
  Index3 origin;
  Box owned;
  int first_warp_range = -1;          // its warps' entries in `Tiling::warp_ranges`, if it has tasks
  TileKind kind = TileKind::general;  // 2D
  bool has_uniform_gains = false;     // 1D and 2D
  int spare_fields = 0;               // 2D: how many fields of a tile fit in the shared memory that it leaves free
  double uniform_gains[3]{};          // by `slot_of`

  FDTD_PORTABLE bool has_tasks() const { return first_warp_range >= 0; }
};

/// The tiles of cuda/blocked for one plan, the costliest first.
struct Tiling {
  TileShape shape;
  std::vector<Tile> tiles;
  int interior_tiles = 0;  // these read no ghosts from other ranks, and come before those that do
  std::vector<WarpTaskRange> warp_ranges;
  std::vector<Task> tasks;
  std::int64_t shared_bytes = 0;  // for each block, local states included
  std::int64_t scratch = 0;       // samples of global memory for each block
};

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
