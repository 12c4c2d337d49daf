#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/tile_queue.cuh"

namespace fdtd {

/// The tile that a 2D block is on, and its next two, in shared memory.
///
/// A load waits behind all earlier stores of its multiprocessor, and a tile ends with many. So the block asks for a
/// tile's description before the stores of the tile two places earlier, and never waits for one.
template <class Real>
class TileLookahead {
 public:
  /// The block must meet before it looks at a tile. The blocks with the costliest first tiles get the cheapest second.
  __device__ explicit TileLookahead(const TileQueue<Real>& queue) : queue_(queue), memory_(shared_memory()) {
    if (threadIdx.x != 0) return;
    memory_.has_ticket = false;
    request(0, static_cast<int>(blockIdx.x));
    request(1, static_cast<int>(2 * gridDim.x - 1 - blockIdx.x));
    __pipeline_wait_prior(0);
  }

  __device__ const Tile& current() const { return memory_.tiles[slot_]; }

  /// The block must meet between this and the calls that look at the next tile.
  __device__ void wait_for_next() const {
    if (threadIdx.x == 0) __pipeline_wait_prior(0);
  }
  __device__ bool has_next() const { return memory_.exists[ahead(1)]; }
  __device__ const Tile& next() const { return memory_.tiles[ahead(1)]; }
  __device__ void advance() { slot_ = ahead(1); }

  /// Draws the tile after the next. Comes once for each tile, just before its stores.
  __device__ void book() const {
    if (threadIdx.x != 0) return;
    const unsigned ticket = memory_.has_ticket ? memory_.ticket : queue_.draw(2);
    // A quick tile gets its ticket in advance. A slow one draws late, and leaves the others more to choose from.
    const bool draws_ahead = has_next() && next().kind != TileKind::general;
    const unsigned next_ticket = draws_ahead ? queue_.draw(2) : 0;
    request(ahead(2), queue_.tile_on(ticket, 2));
    memory_.has_ticket = draws_ahead;
    memory_.ticket = next_ticket;
  }

 private:
  struct Memory {
    Tile tiles[3];
    bool exists[3];
    bool has_ticket;
    unsigned ticket;
  };

  __device__ static Memory& shared_memory() {
    __shared__ __align__(alignof(Memory)) std::byte bytes[sizeof(Memory)];
    return *reinterpret_cast<Memory*>(bytes);
  }

  __device__ int ahead(int places) const { return slot_ + places < 3 ? slot_ + places : slot_ + places - 3; }

  __device__ void request(int slot, int index) const {
    memory_.exists[slot] = index < queue_.count;
    if (index >= queue_.count) return;
    const auto* from = reinterpret_cast<const int4*>(queue_.tiles + index);
    auto* to = reinterpret_cast<int4*>(memory_.tiles + slot);
    for (unsigned k = 0; k < sizeof(Tile) / sizeof(int4); ++k) __pipeline_memcpy_async(to + k, from + k, sizeof(int4));
    __pipeline_commit();
  }

  const TileQueue<Real>& queue_;
  Memory& memory_;
  int slot_ = 0;
};

}  // namespace fdtd
