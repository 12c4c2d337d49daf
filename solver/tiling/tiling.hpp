#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/cpml_faces.hpp"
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
  unsigned faces = 0;                 // 3D: those that meet it, one bit each
  std::int64_t first_plane = 0;       // 3D: its entries in `Tiling::gain_planes`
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
  std::array<CpmlFace, face_count> faces;  // 3D
  /// 3D: for each stored plane of a column of tiles, the run of planes that have its gains.
  std::vector<PlaneRun> gain_planes;
  std::int64_t shared_bytes = 0;  // for each block, local states included
  std::int64_t scratch = 0;       // samples of global memory for each block
};

inline bool mu_varies(const Plan& plan) {
  return plan.gain_of[index_of(plan.model() == Model::tmz ? Component::hx : Component::hz)].slot >= 0;
}

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu);

/// The features of a stage in rounds. Those of one round touch different samples, so they can act at once.
std::vector<std::vector<Feature>> independent_rounds(const Plan& plan, Stage stage);

}  // namespace fdtd
