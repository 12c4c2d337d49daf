#pragma once

#include <cstdint>

#include "solver/plan/plan.hpp"
#include "solver/tiling/gpu_limits.hpp"

namespace fdtd {

/// 1D: the packs that a thread holds.
inline constexpr int packs_1d = 8;
/// 2D: the rows that a thread holds, in the tiles for large grids and in those for small ones.
inline constexpr int tall_rows = 14;
inline constexpr int short_rows = 4;
constexpr int most_warps(int rows) { return rows == tall_rows ? 8 : 16; }
inline constexpr int zero_packs = 128;  // in shared memory, for whatever lies beyond a tile or a feature

/// The tiles of cuda/blocked. A tile takes `depth` steps on the chip, and each step spoils one more layer at its rim,
/// so tiles overlap and each stores only its middle.
struct TileShape {
  Index3 size{1, 1, 1};
  int depth = 1;
  int pack = 1;  // samples
  int rows = 1;  // that a thread holds
  int threads = warp_size;
  Index3 lead{};                  // how far the first tile starts below the samples to store
  std::int64_t shared_bytes = 0;  // without the state of features

  int lanes() const { return size.x / pack; }  // 2D: the threads along x
  int halo(int axis) const { return axis == 0 ? round_up(depth, pack) : depth; }
  bool has_middle() const { return size.x > 2 * halo(0) && size.y > 2 * halo(1); }
};

/// The samples that the tiles load and store. Ghosts further out are stale.
Box tiled_region(const Plan& plan, const TileShape& shape);

/// How many tiles cover it along each axis. At its faces a tile needs no halo.
Index3 tile_counts(const Plan& plan, const TileShape& shape);

/// The shape for which a simple model of the GPU predicts the shortest step.
TileShape choose_tile_shape(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
