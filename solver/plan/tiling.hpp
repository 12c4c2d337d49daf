#pragma once

#include <cstdint>
#include <vector>

#include "solver/plan/tile_shape.hpp"

namespace fdtd {

/// A plain tile has uniform gains and no features. In a dielectric one, only the gains of E vary.
enum class TileKind : std::uint8_t { plain, dielectric, general };

/// The planes from `first` up to `end`, which have the same gains.
struct PlaneRun {
  int first = 0;
  int end = 0;
};

struct Tile {
  Index3 origin;
  Box owned;
  int stage_start[stage_count + 1]{};  // its entries in `Tiling::features`
  bool has_uniform_gains = false;      // 1D and 2D
  TileKind kind = TileKind::general;   // 2D
  int spare_fields = 0;                // 2D: how many fields of a tile fit in the shared memory that it leaves free
  std::int64_t first_plane = 0;        // 3D: its entries in `Tiling::gain_planes`

  FDTD_PORTABLE bool has_features() const { return stage_start[0] != stage_start[stage_count]; }
};

/// 2D: the threads whose packs meet a feature keep its state in a *stash*, in groups of this many. A group holds its
/// threads' first rows, then their second rows, and so on, so a thread finds each of its rows at a constant offset.
inline constexpr int stash_group = 8;

/// A feature that meets a tile. A tile advances a private copy of the feature's state, halo included.
struct TileFeature {
  static constexpr std::int64_t varies = -1;
  static constexpr std::int64_t idle = -2;

  Feature feature;
  /// 2D: the offset of its stash, in samples. 3D: the number of its first state array within the tile.
  int stash = 0;

  // The rest is for 2D.
  bool stash_is_shared = false;  // else it lies in global memory
  int stash_next = 0;            // from one state array to the next
  int first_lane = 0;
  int lanes = 0;
  int first_warp = 0;
  /// For each warp: `idle`, `varies`, or the offset of a zone's coefficients if all its samples have the same ones.
  std::int64_t by_warp[most_warps(short_rows)]{};
};

/// The tiles of cuda/blocked for one plan, the costliest first.
struct Tiling {
  TileShape shape;
  std::vector<Tile> tiles;
  int interior_tiles = 0;  // these read no ghosts from other ranks, and come before those that do
  std::vector<TileFeature> features;
  /// 3D: for each stored plane of a column of tiles, the run that it belongs to.
  std::vector<PlaneRun> gain_planes;
  std::int64_t shared_bytes = 0;  // for each block, stashes included
  std::int64_t scratch = 0;       // samples of global memory for each block
};

/// 3D: a tile's private state passes from step to step through a ring of this many planes.
inline constexpr int ring_planes = 4;

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu);

/// The features of a stage in rounds. Those of one round touch different samples, so they can act at once.
std::vector<std::vector<Feature>> independent_rounds(const Plan& plan, Stage stage);

}  // namespace fdtd
