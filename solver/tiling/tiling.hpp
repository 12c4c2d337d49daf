#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/filling.hpp"
#include "solver/tiling/loss_list.hpp"
#include "solver/tiling/tasks.hpp"

namespace fdtd {

/// Most 2D tiles have no features, and get code without them.
enum class TileKind : std::uint8_t {
  plain,       // uniform gains, and no losses
  dielectric,  // only the gains of E vary
  filled,      // uniform gains, and one common medium
  general
};

struct alignas(pack_bytes) Tile {
  Index3 origin;
  Box owned;
  int first_warp_range = -1;          // its warps' entries in `Tiling::warp_ranges`, if it has tasks
  TileKind kind = TileKind::general;  // 2D
  bool is_lossy = false;
  unsigned varying_warps = 0;  // one bit each; the others have the `uniform_gains`
  int spare_fields = 0;        // 2D: how many fields of a tile fit in the shared memory that it leaves free
  double uniform_gains[3]{};   // by `slot_of`
  Filling filling;             // 2D
  LossList losses;             // 2D: what the filling leaves

  FDTD_PORTABLE bool has_uniform_gains() const { return varying_warps == 0; }
  FDTD_PORTABLE bool has_tasks() const { return first_warp_range >= 0; }
};

/// The tiles of cuda/blocked for one plan, the costliest first.
struct Tiling {
  TileShape shape;
  std::vector<Tile> tiles;
  int interior_tiles = 0;  // these read no ghosts from other ranks, and come before those that do
  std::vector<WarpTaskRange> warp_ranges;
  std::vector<Task> tasks;
  LossArrays losses;
  std::int64_t shared_bytes = 0;   // for each block, local states included
  std::int64_t scratch_packs = 0;  // of global memory for each block
};

/// The tile at one `place` among the `counts` that cover a region.
Tile place_tile(const Box& region, const TileShape& shape, int dimensions, Index3 counts, Index3 place);

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
