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
enum class Media3d : std::uint8_t { bare, lossless, lossy, any };

FDTD_PORTABLE constexpr int most_threads(Media3d media) { return media == Media3d::bare ? 512 : 384; }
FDTD_PORTABLE constexpr bool may_lose(Media3d media) { return media >= Media3d::lossy; }

/// Bare media have no losses, and no features either. Any media include a varying mu and a graded grid.
inline Media3d media_of(const Plan& plan) {
  if (plan.media.format.mu_varies() || plan.is_stretched()) return Media3d::any;
  if (plan.media.is_lossy) return Media3d::lossy;
  return plan.features.empty() ? Media3d::bare : Media3d::lossless;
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

/// The ring of a face, over some of a tile's threads, in packs from the start of shared memory.
struct FaceRing {
  int origin = 0;  // the place that the tile's first thread has, or would have
  int row = 0;     // from one row of the tile to the next
  int next = 0;    // from one array to the next
};

struct alignas(pack_bytes) TileFace {
  FaceRing psi;
  int profiles = 0;  // the place that they have at index 0 of the face's axis, or would have, in samples
};

/// The ring of the poles, over whole rows. Each `group` of threads has all its arrays together, so that the distance
/// between two arrays is a constant, and the threads' packs still lie in different banks.
struct PoleRing {
  static constexpr int group = 8;

  int origin = 0;  // in packs
  int first_thread = 0;
  int threads = 0;
  int arrays = 0;         // in one slot
  bool is_shared = true;  // else it is too large, and lies in the block's scratch memory

  FDTD_PORTABLE int place(int thread, int slots) const {
    const int k = thread - first_thread;
    return origin + k / group * group * arrays * slots + k % group;
  }
};

struct PlaneRange {
  int first = 0;
  int end = 0;
};

struct alignas(pack_bytes) Tile3d {
  Box computed;
  Box owned;
  int threads = 0;
  unsigned faces = 0;  // those that meet it, one bit each
  int poles = 0;       // the most in any of its bricks
  PoleRing pole_ring;
  int arriving_bricks = 0;  // the place of each thread's next brick, in packs
  int stretches = 0;        // likewise, for `Media3d::any`
  FeatureRange features;
  PlaneRange repeating;  // planes whose bricks are those of the plane below
  int shared_packs = 0;
  int scratch_packs = 0;
  TileFace of_face[face_count];
};

/// The packs of shared memory in which each thread keeps the fields: six components for each step in flight, six on
/// their way, and Ex and Ey of the plane above.
FDTD_PORTABLE constexpr int field_packs(int depth) { return 6 * depth + 8; }

inline constexpr int widest_tile_3d = 32;  // packs

/// Without losses only the first half of a brick, with its entry, is needed.
FDTD_PORTABLE constexpr int brick_bytes(Media3d media) { return may_lose(media) ? 8 : 4; }

/// Lays out a tile of `threads` threads over `computed`. `poles_by_row` is as `PoleCensus::rows` gives it.
Tile3d lay_out_tile(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Box& computed, int threads,
                    std::span<const std::uint8_t> poles_by_row, bool poles_are_shared);

/// The longest such run of planes, once the tile's pipeline has started.
PlaneRange find_repeating_planes(const Plan& plan, const Tile3d& tile);

/// A rough count of the cycles that a pass takes on it.
double tile_cycles(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Tile3d& tile);

}  // namespace fdtd
