#pragma once

#include <cstdint>
#include <vector>

#include "solver/tiling/local_memory.hpp"
#include "solver/tiling/tile_shape.hpp"

// The lossy packs of a 2D tile as a list, so that scattered particles cost what they fill. In each step the threads
// that hold such packs put their E in *slots*, all threads of the block share out the list and relax the slots, and
// the holders take them back.
namespace fdtd {

/// What a step needs to know of a lossy pack.
struct alignas(4) LossyPackKey {
  std::uint16_t slot = 0;
  std::uint16_t table = 0;  // among the tile's different sets of coefficients
};

struct alignas(pack_bytes) LossyPack {
  std::int64_t state = 0;  // the offset of its first array in the plan's state
  LossyPackKey key;
  std::uint16_t row = 0;  // in the tile
  std::uint8_t lane = 0;
  std::uint8_t poles = 0;  // of its brick
};

/// The lossy packs that one thread holds. They have consecutive slots.
struct alignas(4) HeldPacks {
  std::uint16_t first_slot = 0;
  std::uint16_t rows = 0;  // one bit each
};

/// One tile's part of the `LossArrays`. Its local memory holds, for each component, the slots, then for each component
/// the arrays of `poles`, and then the keys.
struct LossList {
  int count = 0;
  int slots = 0;
  PoleSet poles;  // the most that any of its packs has
  int table_packs = 0;
  LocalPlace local;
  LocalPlace local_tables;  // if these are not shared, the tile reads them where they are
  std::int64_t first_pack = 0;
  std::int64_t first_holder = 0;
  std::int64_t first_table = 0;  // in samples
};

struct LossArrays {
  std::vector<LossyPack> packs;
  std::vector<HeldPacks> holders;  // for each thread of each tile that has a list
  std::vector<double> tables;      // [component][set][RelaxTables][sample of a pack]

  /// Moves one tile's list from arrays of its own to the end of these.
  void append(const LossArrays& own, LossList& list);
};

/// Lists the lossy packs of the tile at `origin`, but for those of the `skipped` warps, one bit each.
LossList list_losses(const Plan& plan, const TileShape& shape, Index3 origin, unsigned skipped, LocalMemory& memory,
                     LossArrays& arrays);

}  // namespace fdtd
