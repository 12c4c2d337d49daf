#pragma once

#include "solver/cuda/blocked.cuh"
#include "solver/cuda/sheet_features.cuh"

// cuda/blocked in 2D: a block holds a whole tile in registers for all the steps of a pass. Neighbours along x come by
// shuffle; along y they are in the thread's own registers, or come from the next warp through shared memory.
//
// Shared memory holds the rows of E that warps show each other, some zeros, the rows of H, the gains, and the stashes.
namespace fdtd {

/// A *plain* tile has uniform gains and no features, and needs nothing but its registers.
template <Model M, class Real, int Rows, bool IsPlain>
class SheetTile {
  using Value = GpuPack<Real>;
  using Access = SheetFeature<M, Real, Rows>;

 public:
  __device__ SheetTile(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile, Value* shared)
      : pass_(pass), queue_(queue), tile_(tile), shared_(shared) {
    const auto lane = static_cast<int>(threadIdx.x % warp_size);
    first_ = tile.origin + Index3{lane * Value::width, warp_index() * Rows, 0};
    column_.gains = shared + 2 * blockDim.x + zero_packs + warp_index() * queue.gain_arrays * Rows * warp_size + lane;
  }

  /// Returns the block's next tile.
  __device__ __forceinline__ int run() {
    if constexpr (!IsPlain) for_each_stash([](const Access& access) { access.fill_stash(); });
    load_gains();
    load_fields();
    const int next = queue_.draw_next();
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      if (level == pass_.steps / 3 && next < queue_.count) prefetch(queue_.tiles[next]);
      half_step<Half::first>(level);
      half_step<Half::second>(level);
    }
    store_fields();
    if constexpr (!IsPlain) for_each_stash([&](const Access& access) { access.empty_stash(tile_.owned); });
    return next;
  }

 private:
  __device__ Access access_to(const TileFeature& entry) const {
    return Access(pass_, entry, first_, reinterpret_cast<Real*>(shared_), queue_.block_scratch());
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_stash(const Visit& visit) const {
    for (int k = tile_.stage_start[0]; k < tile_.stage_start[stage_count]; ++k) {
      if (Access::concerns_warp(queue_.features[k])) visit(access_to(queue_.features[k]));
    }
  }

  __device__ __forceinline__ void load_rows(const Real* array, Value (&packs)[Rows]) const {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.stored, first_);
    const Real* source = array + pass_.fields.offset(first_);
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      packs[row] = load_or_zero<Value>(IsPlain || rows.has(row), source + row * pass_.fields.row);
    }
  }

  __device__ __forceinline__ void load_gains() {
    for_each_component<M>([&](auto c) {
      const Real* gains = pass_.gains[index_of(c)];
      const bool has_array = !pass_.has_uniform_gain(c);
      const Real first = has_array ? gains[pass_.fields.offset(tile_.origin)] : pass_.uniform_gains[index_of(c)];
      column_.uniform_gains[slot_of(M, c)] = IsPlain ? first : pass_.uniform_gains[index_of(c)];
      if (IsPlain || !has_array) return;
      Value* target = column_.gains + gain_slot(M, c) * Rows * warp_size;
      Value packs[Rows];
      FDTD_UNROLL
      for (Value& pack : packs) pack = Value::all(first);
      if (!tile_.has_uniform_gains) load_rows(gains, packs);
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) target[row * warp_size] = packs[row];
    });
  }

  __device__ __forceinline__ void load_fields() {
    FDTD_UNROLL
    for (int slot = 0; slot < 3; ++slot) load_rows(pass_.state + slot * pass_.fields.next, column_.fields[slot]);
  }

  __device__ __forceinline__ void store_fields() const {
    const RowSpan rows = rows_meeting<Value, Rows>(tile_.owned, first_);
    FDTD_UNROLL
    for (int slot = 0; slot < 3; ++slot) {
      Real* target = pass_.next_state + slot * pass_.fields.next + pass_.fields.offset(first_);
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if (rows.has(row)) column_.fields[slot][row].store(target + row * pass_.fields.row);
      }
    }
  }

  // Main memory works on the next tile while the block computes this one.
  __device__ __forceinline__ void prefetch(const Tile& tile) const {
    constexpr int line = 128 / sizeof(Real);
    constexpr int lines = warp_size * Value::width / line + 1;
    const Index3 origin = tile.origin;
#pragma unroll 1
    for (auto k = static_cast<int>(threadIdx.x); k < lines * Rows * static_cast<int>(blockDim.x / warp_size);
         k += blockDim.x) {
      const Index3 at = origin + Index3{min(k % lines * line, warp_size * Value::width - 1), k / lines, 0};
      if (!queue_.stored.contains(at)) continue;
      for (int slot = 0; slot < 3; ++slot)
        prefetch_to_l2(pass_.state + slot * pass_.fields.next + pass_.fields.offset(at));
    }
  }

  // H needs the row of E above it, and E the row of H below.
  template <Half H>
  __device__ __forceinline__ void exchange_edges() {
    if constexpr (H == Half::first) {
      shared_[threadIdx.x] = column_.fields[slot_of(M, M == Model::tmz ? Component::ez : Component::ex)][0];
      __syncthreads();
      column_.beyond = shared_[threadIdx.x + warp_size];
    } else {
      Value* edges = shared_ + blockDim.x + zero_packs - warp_size;
      edges[threadIdx.x + warp_size] =
          column_.fields[slot_of(M, M == Model::tmz ? Component::hx : Component::hz)][Rows - 1];
      __syncthreads();
      column_.beyond = edges[threadIdx.x];
    }
  }

  template <Half H>
  __device__ __forceinline__ void half_step(int level) {
    exchange_edges<H>();
    if constexpr (IsPlain) {
      update_rows<H>(VaryingGains::none);
    } else {
      const bool mu_varies = !pass_.has_uniform_gain(M == Model::tmz ? Component::hx : Component::hz);
      act<before(H)>(level, VaryingGains::electric);
      if (H == Half::first && mu_varies) {
        update_rows<H>(VaryingGains::all);
      } else {
        update_rows<H>(VaryingGains::electric);
      }
      act<after(H)>(level, H == Half::first && mu_varies ? VaryingGains::all : VaryingGains::electric);
    }
  }

  // The row that waits for another warp's goes last.
  template <Half H>
  __device__ __forceinline__ void update_rows(VaryingGains varying) {
    FDTD_UNROLL
    for (int k = 0; k < Rows; ++k) {
      SheetSite<M, Real, Rows> site{pass_, column_, H == Half::first ? k : Rows - 1 - k, varying};
      update<M, H>(site);
    }
  }

  template <Stage S>
  __device__ __forceinline__ void act(int level, VaryingGains varying) {
    if (!has_features_) return;
    for_each_feature<M, S>(pass_, queue_.features, tile_.stage_start, level, Access::concerns_warp,
                           [&](auto action, const TileFeature& entry, Real* records) {
                             access_to(entry).act(action, {pass_, column_, 0, varying}, level, records, tile_.owned);
                           });
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  Value* shared_;
  bool has_features_ = tile_.has_features();
  Index3 first_;
  SheetColumn<Real, Rows> column_;
};

template <Model M, class Real, int Rows>
__global__ __launch_bounds__(most_warps(Rows) * warp_size,
                             1) void advance_sheets(const __grid_constant__ Pass<Real> pass,
                                                    const __grid_constant__ TileQueue<Real> queue) {
  using Value = GpuPack<Real>;
  extern __shared__ __align__(16) std::byte sheet_memory[];
  auto* shared = reinterpret_cast<Value*>(sheet_memory);
  for (unsigned k = threadIdx.x; k < zero_packs; k += blockDim.x) shared[blockDim.x + k] = Value::all(0);
  prefetch_to_l2(queue.tiles + blockIdx.x);
  follow_last_pass();

  for (auto index = static_cast<int>(blockIdx.x); index < queue.count;) {
    const Tile& tile = queue.tiles[index];
    if (tile.has_uniform_gains && !tile.has_features()) {
      index = SheetTile<M, Real, Rows, true>(pass, queue, tile, shared).run();
    } else {
      index = SheetTile<M, Real, Rows, false>(pass, queue, tile, shared).run();
    }
    __syncthreads();  // the next tile's stashes lie elsewhere
  }
}

template <Model M, class Real>
BlockedKernel<Real> sheet_kernel(int rows) {
  return rows == tall_rows ? advance_sheets<M, Real, tall_rows> : advance_sheets<M, Real, short_rows>;
}

}  // namespace fdtd
