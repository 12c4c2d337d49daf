#pragma once

#include <optional>

#include "solver/tiling/local_memory.hpp"
#include "solver/tiling/tile_shape.hpp"

namespace fdtd {

/// A lossy medium with at most one pole, such as soil or a Drude metal. Where one fills all the rows of a 2D warp, the
/// warp relaxes its own registers with scalar coefficients.
struct CommonMedium {
  int poles = 0;
  unsigned tables[2]{};  // for each component, where in the palette one sample's `RelaxTables` begin
};

/// The medium of all the stored samples of a box that are not metal, if there is just one and it is common.
/// Metal may take any coefficients, since its E stays 0.
std::optional<CommonMedium> common_medium(const Plan& plan, const Box& box);

/// The warps of a 2D tile that one common medium fills.
struct Filling {
  CommonMedium medium;
  unsigned warps = 0;  // one bit each
  int first_pack = 0;  // of their poles in shared memory
  int packs_a_warp = 0;
};

/// The shared memory of a filled warp: for each of its packs, the `arrays` of its state, and a word for their origin.
constexpr int filled_warp_packs(int rows, int arrays) {
  return arrays == 0 ? 0 : rows * (arrays * warp_size + warp_size * int{sizeof(unsigned)} / pack_bytes);
}

/// For the tile at `origin`, with as many warps as shared memory has room for.
Filling find_filling(const Plan& plan, const TileShape& shape, Index3 origin, LocalMemory& memory);

}  // namespace fdtd
