#pragma once

#include "solver/cuda/blocked.cuh"
#include "solver/cuda/sheet_features.cuh"

// cuda/blocked in 2D: a block holds a whole tile in registers for all the steps of a pass. Neighbours along x come by
// shuffle; along y they are in the thread's own registers, or come from the next warp through shared memory.
//
// Shared memory holds the rows of E that warps show each other, some zeros, the rows of H, the gains, and the stashes.
// What they leave free at its end receives the fields of the block's next tile, while it computes this one.
namespace fdtd {

/// A block's next tile, and how many of its fields are already on their way to shared memory.
struct NextTile {
  int index = 0;
  int fetched = 0;
};

template <Model M, class Real, int Rows, TileKind Kind>
class SheetTile {
  using Value = GpuPack<Real>;
  using Access = SheetFeature<M, Real, Rows>;

 public:
  __device__ SheetTile(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile, Value* shared)
      : pass_(pass),
        queue_(queue),
        tile_(tile),
        shared_(shared),
        among_zeros_(kept_in_register(shared + blockDim.x + threadIdx.x)) {
    const auto lane = static_cast<int>(threadIdx.x % warp_size);
    first_ = tile.origin + Index3{lane * Value::width, warp_ * Rows, 0};
    column_.gains = shared + 2 * blockDim.x + zero_packs + warp_ * queue.gain_arrays * Rows * warp_size + lane;
  }

  __device__ __forceinline__ NextTile run(int fetched) {
    load_gains();
    if constexpr (Kind == TileKind::general) {
      features_.find(queue_.features, tile_, concerns_warp());
      for_each_stash([](const Access& access) { access.fill_stash(); });
    }
    load_fields(fetched);
    const NextTile next = fetch(queue_.draw_next());
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      half_step<Half::first>(level);
      half_step<Half::second>(level);
    }
    store_fields();
    if constexpr (Kind == TileKind::general)
      for_each_stash([&](const Access& access) { access.empty_stash(tile_.owned); });
    return next;
  }

 private:
  __device__ auto concerns_warp() const {
    return [this](const TileFeature& entry) { return entry.by_warp[warp_] != TileFeature::idle; };
  }

  __device__ Access access_to(const TileFeature& entry) const {
    return Access(pass_, entry, first_, warp_, reinterpret_cast<Real*>(shared_), queue_.block_scratch());
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_stash(const Visit& visit) const {
    for (int k = tile_.stage_start[0]; k < tile_.stage_start[stage_count]; ++k) {
      if (concerns_warp()(queue_.features[k])) visit(access_to(queue_.features[k]));
    }
  }

  /// Starts to copy a thread's rows of an array, from the pack at `first`, to [row][lane] in shared memory.
  __device__ __forceinline__ void fetch_rows(const Real* array, Index3 first, Value* target) const {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.stored, first);
    const Real* source = array + pass_.fields.offset(first);
#pragma unroll 2
    for (int row = 0; row < Rows; ++row)
      fetch_or_zero(rows.has(row), source + row * pass_.fields.row, target + row * warp_size);
    __pipeline_commit();
  }

  __device__ Value* landing(int slot) const {
    return shared_ + queue_.shared_packs - (slot + 1) * Rows * blockDim.x + warp_ * Rows * warp_size +
           threadIdx.x % warp_size;
  }

  __device__ __forceinline__ NextTile fetch(int index) const {
    if (index >= queue_.count) return {index};
    const Tile& tile = queue_.tiles[index];
    const Index3 first = first_ - tile_.origin + tile.origin;
    const int count = min(tile_.spare_fields, tile.spare_fields);
#pragma unroll 1
    for (int slot = 0; slot < count; ++slot) fetch_rows(pass_.state + slot * pass_.fields.next, first, landing(slot));
    return {index, count};
  }

  __device__ __forceinline__ void load_gains() {
    for_each_component<M>([&](auto c) {
      const Real* gains = pass_.gains[index_of(c)];
      Real& uniform = column_.uniform_gains[slot_of(M, c)];
      uniform = pass_.uniform_gains[index_of(c)];
      if (pass_.has_uniform_gain(c)) return;
      Value* target = column_.gains + gain_slot(M, c) * Rows * warp_size;
      if (Kind == TileKind::plain) {
        uniform = gains[pass_.fields.offset(tile_.origin)];
      } else if (Kind == TileKind::general && tile_.has_uniform_gains) {
        const Value gain = Value::all(gains[pass_.fields.offset(tile_.origin)]);
        for (int row = 0; row < Rows; ++row) target[row * warp_size] = gain;
      } else {
        fetch_rows(gains, first_, target);
      }
    });
  }

  __device__ __forceinline__ void load_fields(int fetched) {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.stored, first_);
    FDTD_UNROLL
    for (int slot = 2; slot >= 0; --slot) {
      Value(&packs)[Rows] = column_.fields[slot];
      if (slot < fetched) {
        __pipeline_wait_prior(0);
        FDTD_UNROLL
        for (int row = 0; row < Rows; ++row) packs[row] = landing(slot)[row * warp_size];
      } else {
        const Real* source = pass_.state + slot * pass_.fields.next + pass_.fields.offset(first_);
        FDTD_UNROLL
        for (int row = 0; row < Rows; ++row) {
          packs[row] = load_or_zero<Value>(Kind == TileKind::plain || rows.has(row), source + row * pass_.fields.row);
        }
      }
    }
    __pipeline_wait_prior(0);  // for the gains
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

  // H needs the row of E above it, and E the row of H below.
  template <Half H>
  __device__ __forceinline__ void exchange_edges() {
    if constexpr (H == Half::first) {
      Value* edge = among_zeros_ - blockDim.x;
      *edge = column_.fields[slot_of(M, M == Model::tmz ? Component::ez : Component::ex)][0];
      __syncthreads();
      column_.beyond = edge[warp_size];
    } else {
      Value* edge = among_zeros_ + zero_packs;
      *edge = column_.fields[slot_of(M, M == Model::tmz ? Component::hx : Component::hz)][Rows - 1];
      __syncthreads();
      column_.beyond = edge[-warp_size];
    }
  }

  template <Half H>
  __device__ __forceinline__ void half_step(int level) {
    exchange_edges<H>();
    if constexpr (Kind != TileKind::general) {
      update_rows<H>(Kind == TileKind::plain ? VaryingGains::none : VaryingGains::electric);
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
    features_.template for_each<M, S>(pass_, queue_.features, tile_, level, concerns_warp(),
                                      [&](auto action, const TileFeature& entry, Real* records) {
                                        access_to(entry).act(action, {pass_, column_, 0, varying}, level, records,
                                                             tile_.owned);
                                      });
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  Value* shared_;
  Value* among_zeros_;  // this thread's offset from their start
  int warp_ = warp_index();
  WarpFeatures features_;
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
  follow_last_pass();

  NextTile next{static_cast<int>(blockIdx.x)};
  while (queue.count > next.index) {
    const Tile& tile = queue.tiles[next.index];
    if (tile.kind == TileKind::plain) {
      next = SheetTile<M, Real, Rows, TileKind::plain>(pass, queue, tile, shared).run(next.fetched);
    } else if (tile.kind == TileKind::dielectric) {
      next = SheetTile<M, Real, Rows, TileKind::dielectric>(pass, queue, tile, shared).run(next.fetched);
    } else {
      next = SheetTile<M, Real, Rows, TileKind::general>(pass, queue, tile, shared).run(next.fetched);
    }
    __syncthreads();  // the next tile's stashes lie elsewhere
  }
}

template <Model M, class Real>
BlockedKernel<Real> sheet_kernel(int rows) {
  return rows == tall_rows ? advance_sheets<M, Real, tall_rows> : advance_sheets<M, Real, short_rows>;
}

}  // namespace fdtd
