#pragma once

#include <cstdint>

#include "solver/plan/plan.hpp"

namespace fdtd {

inline constexpr int warp_size = 32;
/// A GPU thread moves samples in packs of this many bytes.
inline constexpr int pack_bytes = 16;

/// 1D: the packs that a thread holds.
inline constexpr int packs_1d = 8;
/// 2D: the rows that a thread holds, in the tiles for large grids and in those for small ones.
inline constexpr int tall_rows = 14;
inline constexpr int short_rows = 4;
constexpr int most_warps(int rows) { return rows == tall_rows ? 8 : 16; }
inline constexpr int zero_packs = 128;  // in shared memory, for whatever lies beyond a tile or a feature
/// 3D: the threads of a block.
inline constexpr int most_plane_threads = 512;

/// The planes from `first` up to `end`.
struct PlaneRun {
  int first = 0;
  int end = 0;

  int size() const { return end - first; }
  FDTD_PORTABLE bool contains(int z) const { return z >= first && z < end; }
};

/// What the choice of a tile depends on.
struct GpuLimits {
  int multiprocessors = 0;
  std::int64_t shared_memory = 0;  // bytes for one block
};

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

  int halo(int axis) const { return axis == 0 ? round_up(depth, pack) : depth; }
  bool has_middle() const { return size.x > 2 * halo(0) && size.y > 2 * halo(1); }
};

/// The samples that the tiles must store.
Box tiled_region(const Plan& plan, const TileShape& shape);

/// How many tiles cover it along each axis. At its faces a tile needs no halo.
Index3 tile_counts(const Plan& plan, const TileShape& shape);

/// The shape for which a simple model of the GPU predicts the shortest step.
TileShape choose_tile_shape(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
