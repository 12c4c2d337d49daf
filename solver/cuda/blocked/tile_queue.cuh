#pragma once

#include "solver/cuda/blocked/box_source.cuh"
#include "solver/tiling/tiling.hpp"

namespace fdtd {

/// `LossArrays` in the GPU's memory.
template <class Real>
struct LossView {
  const LossyPack* packs = nullptr;
  const HeldPacks* holders = nullptr;
  const Real* tables = nullptr;
};

/// A `Tiling` in the GPU's memory.
template <class Real>
struct TileQueue {
  BoxMap field_map{};      // 2D
  BoxSource<Real> fields;  // 2D: of the state that the pass reads
  const Tile* tiles = nullptr;
  int count = 0;
  const WarpTaskRange* warp_ranges = nullptr;
  const Task* tasks = nullptr;
  LossView<Real> losses;
  Box region;  // see `tiled_region`; all else reads as 0
  int shared_packs = 0;
  Real* scratch = nullptr;
  std::int64_t scratch_per_block = 0;
  unsigned* tickets = nullptr;

  __device__ Real* block_scratch() const { return scratch + blockIdx.x * scratch_per_block; }

  /// Blocks stay for the whole pass. Each is `dealt` its first tiles, and draws one more for each that it runs, so the
  /// counter wraps to 0 with the last tile. Only a block's first thread gets the ticket.
  __device__ unsigned draw(unsigned dealt) const {
    return dealt * gridDim.x < static_cast<unsigned>(count) && threadIdx.x == 0 ? atomicInc(tickets, count - 1) : 0;
  }
  __device__ int tile_on(unsigned ticket, unsigned dealt) const { return static_cast<int>(dealt * gridDim.x + ticket); }
};

}  // namespace fdtd
