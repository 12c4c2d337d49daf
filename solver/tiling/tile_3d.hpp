#pragma once

#include <span>

#include "solver/tiling/feature_lists.hpp"
#include "solver/tiling/gpu_limits.hpp"
#include "solver/tiling/layer_faces.hpp"

// One tile of the streamed 3D kernel, and what it keeps where in shared memory. A thread has one pack of each plane.
// The state of its poles and its CPML waits in *rings*, with one slot for each plane that is being stepped.
namespace fdtd {

inline constexpr int deepest_pass_3d = 4;
inline constexpr int tallest_tile_3d = 500;  // planes

/// Which kernel a plan needs. Each can do all that the one before can, and takes more registers.
enum class Media3d : std::uint8_t { lossless, lossy, any };

FDTD_PORTABLE constexpr int most_threads(Media3d media) { return media == Media3d::lossless ? 512 : 384; }

/// Any media include a varying mu and a graded grid.
inline Media3d media_of(const Plan& plan) {
  if (plan.media.format.mu_varies() || plan.is_stretched()) return Media3d::any;
  return plan.media.is_lossy ? Media3d::lossy : Media3d::lossless;
}

/// What all tiles of a plan have in common.
struct TileForm3d {
  int depth = 1;
  int lanes = 1;           // the packs in a row
  int pack = 1;            // samples
  int reserved_packs = 0;  // at the start of shared memory, for the palette's commonest entries

  int width() const { return lanes * pack; }
  int halo(int axis) const { return axis == 0 ? round_up(depth, pack) : depth; }
};

/// A ring over some of a tile's threads, in packs from the start of shared memory.
struct Ring {
  int origin = 0;  // the place that the tile's first thread has, or would have
  int row = 0;     // from one row of the tile to the next
  int next = 0;    // from one array to the next
};

struct alignas(pack_bytes) TileFace {
  Ring psi;
  short profile_next = 0;
  int profile = 0;  // the place that the first profile has at index 0 of the face's axis, or would have, in samples
};

struct alignas(pack_bytes) Tile3d {
  Box computed;
  Box owned;
  int threads = 0;
  unsigned faces = 0;  // those that meet it, one bit each
  int poles = 0;       // the most in any of its bricks
  Ring pole_ring;
  bool poles_are_shared = true;  // else their ring is too large, and lies in the block's scratch memory
  FeatureRange features;
  int shared_packs = 0;
  int scratch_packs = 0;
  TileFace of_face[face_count];
};

/// The packs of shared memory in which each thread keeps the fields: six components for each step in flight, six on
/// their way, and Ex and Ey of the plane above.
FDTD_PORTABLE constexpr int field_packs(int depth) { return 6 * depth + 8; }

/// Lays out a tile of `threads` threads over `computed`. `poles_by_row` is as `PoleCensus::rows` gives it.
Tile3d lay_out_tile(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Box& computed, int threads,
                    std::span<const std::uint8_t> poles_by_row, bool poles_are_shared);

/// A rough count of the cycles that a pass takes on it.
double tile_cycles(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Tile3d& tile);

}  // namespace fdtd
