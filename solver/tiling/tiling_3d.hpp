#pragma once

#include <vector>

#include "solver/tiling/tile_3d.hpp"

namespace fdtd {

/// The start of the palette, which has the commonest entries, and lies in the reserved packs.
struct CachedPalette {
  static constexpr int most_rows = 128;

  unsigned rows = 0;
  unsigned uniform[most_rows / 32]{};  // one bit for each row at which an entry starts that is the same all along x

  FDTD_PORTABLE bool is_uniform(unsigned entry) const {
    return entry < rows && (uniform[entry / 32] >> entry % 32 & 1) != 0;
  }
};

/// The tiles of the streamed 3D kernel, the costliest first. All are equally wide, and each has as many rows as fit in
/// shared memory beside the state of its own poles and CPML.
struct Tiling3d {
  TileForm3d form;
  LayerFaces faces;
  std::vector<Tile3d> tiles;
  int interior_tiles = 0;  // these read no ghosts from other ranks, and come before those that do
  std::vector<Feature> features;
  CachedPalette palette;
  int shared_packs = 0;  // the most of any tile
  int scratch_packs = 0;
};

/// The samples that must be stored after a pass of `depth` steps.
Box stepped_region(const Plan& plan, int depth, int pack);

/// The tiling for which a simple model of the GPU predicts the shortest step.
Tiling3d make_tiling_3d(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
