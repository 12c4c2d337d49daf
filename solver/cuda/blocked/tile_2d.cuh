#pragma once

#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/tile_2d_features.cuh"
#include "solver/cuda/blocked/tile_loader.cuh"
#include "solver/cuda/blocked/tile_lookahead.cuh"

// cuda/blocked in 2D: a block holds a whole tile in registers for all the steps of a pass. Neighbours along x come by
// shuffle; along y they are in the thread's own registers, or come from the next warp through shared memory.
//
// Shared memory holds the rows of E that warps show each other, some zeros, the rows of H, the gains, and the local
// states. What they leave free at its end receives the fields of the block's next tile, while it computes this one.
namespace fdtd {

__device__ inline int fields_to_fetch(const Tile& tile, const Tile& next) {
  return min(tile.spare_fields, next.spare_fields);
}

template <Model M, class Real, int Rows, TileKind Kind>
class Tile2d {
  using Value = GpuPack<Real>;
  using Part = Tile2dFeature<M, Real, Rows>;
  static constexpr bool is_general = Kind == TileKind::general;

 public:
  __device__ Tile2d(const Pass<Real>& pass, const TileQueue<Real>& queue, const TileLookahead<Real>& lookahead,
                    TileLoader<Real, Rows>& loader, Value* shared)
      : pass_(pass),
        queue_(queue),
        lookahead_(lookahead),
        tile_(lookahead.current()),
        loader_(loader),
        shared_(shared),
        among_zeros_(kept_in_register(shared + blockDim.x + threadIdx.x)) {
    const bool is_uniform = is_general && tile_.has_uniform_gains;
    registers_.first_gain = gain_memory(0) + (is_uniform ? 0 : place());
    registers_.gain_pitch = is_uniform ? 1 : Rows * static_cast<int>(blockDim.x);
  }

  /// The first `fetched` fields are on their way to shared memory.
  __device__ __forceinline__ void run(int fetched) {
    load_gains();
    if (is_general && tile_.has_tasks()) tasks_ = WarpTasks(queue_, tile_, warp_index());
    if (fetched == 0) follow_last_pass();  // as late as a block's first tile can
    for_each_part([&](const Part& part) { part.load_local_state(first()); });
    load_fields(fetched);
    lookahead_.wait_for_next();
    __syncthreads();
    if (lookahead_.has_next()) loader_.send([&] { fetch(lookahead_.next()); });

#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      half_step<Half::first>(level);
      half_step<Half::second>(level);
    }
    lookahead_.book();

    const RowSpan owned = rows_meeting<Value, Rows>(tile_.owned, first());
    store_fields(owned);
    for_each_part([&](const Part& part) { part.store_local_state(first(), owned); });
  }

 private:
  /// This thread's pack in its first row: in the grid, and in an array over the tile.
  __device__ Index3 first() const { return tile_.origin + Index3{lane_index() * Value::width, warp() * Rows, 0}; }
  __device__ static int place() { return warp() * Rows * warp_size + lane_index(); }
  __device__ static int warp() { return static_cast<int>(threadIdx.x / warp_size); }

  __device__ Value* gain_memory(int slot) const { return shared_ + (2 + slot * Rows) * blockDim.x + zero_packs; }
  __device__ Value* landing(int slot) const { return shared_ + queue_.shared_packs - (slot + 1) * Rows * blockDim.x; }

  __device__ Part part_in(const TaskHead& head, const Task& task) const {
    return {pass_, head, task, reinterpret_cast<Real*>(shared_), queue_.block_scratch()};
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_part(const Visit& visit) const {
    if (is_general) tasks_.for_each([&](const TaskHead& head, const Task& task) { visit(part_in(head, task)); });
  }

  __device__ __forceinline__ void fetch(const Tile& next) const {
    const Index3 origin = next.origin;
    const int count = fields_to_fetch(tile_, next);
    FDTD_UNROLL
    for (int slot = 0; slot < 3; ++slot) {
      if (slot < count) loader_.fetch(queue_.fields, slot, origin, landing(slot));
    }
  }

  __device__ __forceinline__ void load_gains() {
    for_each_component<M>([&](auto c) {
      Real& uniform = registers_.uniform_gains[slot_of(M, c)];
      uniform = pass_.uniform_gains[index_of(c)];
      if (pass_.has_uniform_gain(c)) return;
      const auto of_tile = static_cast<Real>(tile_.uniform_gains[slot_of(M, c)]);
      if (Kind == TileKind::plain) {
        uniform = of_tile;
      } else if (Kind == TileKind::general && tile_.has_uniform_gains) {
        if (threadIdx.x < Rows) registers_.gain(gain_slot(M, c), static_cast<int>(threadIdx.x)) = Value::all(of_tile);
      }
    });
    loader_.send([&] {
      for (int slot = 0; Kind != TileKind::plain && !tile_.has_uniform_gains && slot < queue_.gain_arrays; ++slot) {
        loader_.fetch(queue_.gains, slot, tile_.origin, gain_memory(slot));
      }
      loader_.close();
    });
  }

  __device__ __forceinline__ void load_fields(int fetched) {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.stored, first());
    FDTD_UNROLL
    for (int slot = 2; slot >= 0; --slot) {
      Value(&packs)[Rows] = registers_.fields[slot];
      if (slot < fetched) {
        if (slot + 1 == fetched) loader_.wait();
        FDTD_UNROLL
        for (int row = 0; row < Rows; ++row) packs[row] = (landing(slot) + place())[row * warp_size];
      } else {
        const Real* source = pass_.state + slot * pass_.fields.next + pass_.fields.offset(first());
        FDTD_UNROLL
        for (int row = 0; row < Rows; ++row) {
          packs[row] = load_or_zero<Value>(Kind == TileKind::plain || rows.has(row), source + row * pass_.fields.row);
        }
      }
    }
    if (fetched == 0) loader_.wait();  // for the gains
  }

  __device__ __forceinline__ void store_fields(RowSpan owned) const {
    FDTD_UNROLL
    for (int slot = 0; slot < 3; ++slot) {
      Real* target = pass_.next_state + slot * pass_.fields.next + pass_.fields.offset(first());
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if (owned.has(row)) stream_out(registers_.fields[slot][row], target + row * pass_.fields.row);
      }
    }
  }

  // H needs the row of E above it, and E the row of H below.
  template <Half H>
  __device__ __forceinline__ void exchange_edges() {
    if constexpr (H == Half::first) {
      Value* edge = among_zeros_ - blockDim.x;
      *edge = registers_.fields[slot_of(M, M == Model::tmz ? Component::ez : Component::ex)][0];
      __syncthreads();
      registers_.beyond = edge[warp_size];
    } else {
      Value* edge = among_zeros_ + zero_packs;
      *edge = registers_.fields[slot_of(M, M == Model::tmz ? Component::hx : Component::hz)][Rows - 1];
      __syncthreads();
      registers_.beyond = edge[-warp_size];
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
      Tile2dSite<M, Real, Rows> site{pass_, registers_, H == Half::first ? k : Rows - 1 - k, varying};
      update<M, H>(site);
    }
  }

  template <Stage S>
  __device__ __forceinline__ void act(int level, VaryingGains varying) {
    tasks_.template for_each<M, S>([&](auto action, const TaskHead& head, const Task& task) {
      part_in(head, task).act(action, {pass_, registers_, 0, varying}, level);
    });
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const TileLookahead<Real>& lookahead_;
  const Tile& tile_;
  TileLoader<Real, Rows>& loader_;
  Value* shared_;
  Value* among_zeros_;  // this thread's offset from their start
  WarpTasks tasks_;
  Tile2dRegisters<Real, Rows> registers_;
};

template <Model M, class Real, int Rows>
__global__ __launch_bounds__(most_warps(Rows) * warp_size,
                             1) void advance_tiles_2d(const __grid_constant__ Pass<Real> pass,
                                                      const __grid_constant__ TileQueue<Real> queue) {
  using Value = GpuPack<Real>;
  extern __shared__ __align__(box_alignment) std::byte memory_2d[];
  __shared__ CopyBarrier barrier;
  auto* shared = reinterpret_cast<Value*>(memory_2d);
  admit_next_pass();
  TileLookahead<Real> lookahead(queue);
  TileLoader<Real, Rows> loader(barrier, warp_size);
  for (unsigned k = threadIdx.x; k < zero_packs; k += blockDim.x) shared[blockDim.x + k] = Value::all(0);
  __syncthreads();
  // Main memory has little to do at the end of a pass, and too much at the start of the next.
  if (lookahead.has_next()) {
    loader.send([&] {
      const Tile& first = lookahead.current();
      for (int slot = 0; slot < 3; ++slot) loader.prefetch(queue.fields, slot, first.origin);
      for (int slot = 0; !first.has_uniform_gains && slot < queue.gain_arrays; ++slot)
        loader.prefetch(queue.gains, slot, first.origin);
    });
  }

  for (int fetched = 0;; lookahead.advance()) {
    const TileKind kind = lookahead.current().kind;
    if (kind == TileKind::plain) {
      Tile2d<M, Real, Rows, TileKind::plain>(pass, queue, lookahead, loader, shared).run(fetched);
    } else if (kind == TileKind::dielectric) {
      Tile2d<M, Real, Rows, TileKind::dielectric>(pass, queue, lookahead, loader, shared).run(fetched);
    } else {
      Tile2d<M, Real, Rows, TileKind::general>(pass, queue, lookahead, loader, shared).run(fetched);
    }
    if (!lookahead.has_next()) return;
    fetched = fields_to_fetch(lookahead.current(), lookahead.next());
    if (kind != TileKind::plain) __syncthreads();  // the next tile has other uses for this one's shared memory
    if (kind == TileKind::general) loader.send([&] { loader.open(); });
  }
}

template <Model M, class Real>
BlockedKernel<Real> kernel_2d(int rows) {
  return rows == tall_rows ? advance_tiles_2d<M, Real, tall_rows> : advance_tiles_2d<M, Real, short_rows>;
}

}  // namespace fdtd
