#pragma once

#include "solver/cuda/blocked/async_copy.cuh"
#include "solver/cuda/blocked/filled_rows.cuh"
#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/launch.cuh"
#include "solver/cuda/blocked/listed_losses.cuh"
#include "solver/cuda/blocked/tile_2d_features.cuh"
#include "solver/cuda/blocked/tile_loader.cuh"
#include "solver/cuda/blocked/tile_lookahead.cuh"

// cuda/blocked in 2D: a block holds a whole tile in registers for all the steps of a pass. Neighbours along x come by
// shuffle; along y they are in the thread's own registers, or come from the next warp through shared memory.
//
// Shared memory holds the rows of E that warps show each other, some zeros, the rows of H, the gains, and the state
// of poles and CPML. What they leave free at its end receives the fields of the block's next tile, while it computes
// this one.
namespace fdtd {

__device__ inline int fields_to_fetch(const Tile& tile, const Tile& next) {
  return min(tile.spare_fields, next.spare_fields);
}

template <Model M, class Real, int Rows, bool IsGraded, TileKind Kind>
class Tile2d {
  using Value = GpuPack<Real>;
  using Part = Tile2dFeature<M, Real, Rows>;
  static constexpr bool is_general = Kind == TileKind::general;
  static constexpr bool gains_are_scalars = Kind == TileKind::plain || Kind == TileKind::filled;

 public:
  __device__ Tile2d(const Pass<Real>& pass, const TileQueue<Real>& queue, const TileLookahead<Real>& lookahead,
                    TileLoader<Real, Rows>& loader, Value* shared)
      : pass_(pass),
        queue_(queue),
        lookahead_(lookahead),
        tile_(lookahead.current()),
        loader_(loader),
        shared_(shared),
        among_zeros_(kept_in_register(shared + blockDim.x + threadIdx.x)) {}

  /// The first `fetched` fields are on their way to shared memory.
  __device__ __forceinline__ void run(int fetched) {
    load_gains();
    if (is_general && tile_.has_tasks()) tasks_ = WarpTasks(pass_, queue_, tile_, warp_index());
    if (is_general) find_losses();
    if (fetched == 0) follow_last_pass();  // as late as a block's first tile can
    if (is_filled()) filled_rows().load(first(), rows_meeting<Value, Rows>(queue_.region, first()));
    if (has_list()) listed_losses().load(queue_.losses, pass_.state);
    for_each_part([&](const Part& part) { part.load_local_state(first()); });
    load_fields(fetched);
    if (Kind != TileKind::plain) wait_for_copies();
    lookahead_.wait_for_next();
    __syncthreads();
    if (lookahead_.has_next()) loader_.send([&] { fetch(lookahead_.next()); });

    take_steps();
    lookahead_.book();

    const RowSpan owned = rows_meeting<Value, Rows>(tile_.owned, first());
    if (has_list())
      listed_losses().store(queue_.losses, pass_.next_state,
                            {tile_.owned.lo - tile_.origin, tile_.owned.hi - tile_.origin});
    store_fields(owned);
    if (is_filled()) filled_rows().store(first(), owned);
    for_each_part([&](const Part& part) { part.store_local_state(first(), owned); });
  }

 private:
  /// This thread's pack in its first row: in the grid, and in an array over the tile.
  __device__ Index3 first() const { return tile_.origin + Index3{lane_index() * Value::width, warp() * Rows, 0}; }
  __device__ static int place() { return warp() * Rows * warp_size + lane_index(); }
  __device__ static int warp() { return static_cast<int>(threadIdx.x / warp_size); }

  __device__ Value* landing(int slot) const { return shared_ + queue_.shared_packs - (slot + 1) * Rows * blockDim.x; }

  __device__ Part part_in(const TaskHead& head, const Task& task) const {
    return {pass_, head, task, reinterpret_cast<Real*>(shared_), queue_.block_scratch()};
  }

  __device__ bool is_filled() const { return Kind == TileKind::filled || (is_general && is_filled_); }
  __device__ bool has_list() const { return is_general && has_list_; }
  __device__ FilledRows<M, Real, Rows> filled_rows() const { return {pass_, tile_.filling, shared_}; }

  __device__ ListedLosses<M, Real> listed_losses() const {
    const LossList& list = tile_.losses;
    Value* local = list.local.is_shared ? shared_ : reinterpret_cast<Value*>(queue_.block_scratch());
    const auto* tables = reinterpret_cast<const Value*>(queue_.losses.tables + list.first_table);
    return {list, local + list.local.first_pack,
            list.local_tables.is_shared ? shared_ + list.local_tables.first_pack : tables};
  }

  __device__ __forceinline__ void find_losses() {
    is_filled_ = (tile_.filling.warps >> warp_index() & 1) != 0;
    has_list_ = tile_.losses.count > 0;
    if (has_list_) held_ = listed_losses().prepare(queue_.losses, shared_);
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
      if (slot < count) loader_.fetch(queue_.fields, queue_.field_map, slot, origin, landing(slot));
    }
    if (count > 0) loader_.close();
  }

  __device__ __forceinline__ void load_gains() {
    const int warp_packs = pass_.media.format.gains * Rows * warp_size;
    Value* of_warps = shared_ + 2 * blockDim.x + zero_packs;
    Value* uniform = of_warps + __popc(tile_.varying_warps) * warp_packs;
    const bool has_uniform_warps = __popc(tile_.varying_warps) * warp_size < blockDim.x;
    for_each_component<M>([&](auto c) {
      const auto of_tile = static_cast<Real>(tile_.uniform_gains[slot_of(M, c)]);
      registers_.uniform_gains[slot_of(M, c)] = gains_are_scalars ? of_tile : pass_.uniform_gains[index_of(c)];
      if (!gains_are_scalars && has_uniform_warps && threadIdx.x < Rows) {
        uniform[threadIdx.x * warp_size + gain_slot(M, c)] = Value::all(of_tile);
      }
    });
    if (gains_are_scalars) return;

    const bool varies = (tile_.varying_warps >> warp_index() & 1) != 0;
    const int varying_below = __popc(tile_.varying_warps & ((1U << warp()) - 1));
    registers_.first_gain = varies ? of_warps + varying_below * warp_packs + lane_index() : uniform;
    registers_.gain_pitch = varies ? Rows * warp_size : 1;
    if (varies) fetch_gains();
  }

  __device__ __forceinline__ void fetch_gains() const {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.region, first());
    const std::int64_t offset = pass_.fields.offset(first());
    Brick bricks[Rows];
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (rows.has(row)) bricks[row] = load_brick(pass_.media, offset + row * pass_.fields.row);
    }
#pragma unroll 1
    for (int slot = 0; slot < pass_.media.format.gains; ++slot) {
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        copy_through_l1(&registers_.gain(slot, row), pass_.media.entry_of(bricks[row], offset) + slot * brick_length);
      }
    }
  }

  __device__ __forceinline__ void load_fields(int fetched) {
    const RowSpan rows = rows_meeting<Value, Rows>(queue_.region, first());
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
          packs[row] = load_or_zero<Value>(gains_are_scalars || rows.has(row), source + row * pass_.fields.row);
        }
      }
    }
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

  __device__ __forceinline__ void take_steps() {
    if constexpr (is_general) {
#pragma unroll 1
      for (int level = 0; level < pass_.steps; ++level) take_general_step(level);
    } else if constexpr (Kind == TileKind::filled) {
      filled_rows().with_relaxation([&](const auto& relax_rows) { take_simple_steps(relax_rows); });
    } else {
      take_simple_steps([](const auto& /*site*/) {});
    }
  }

  template <class Relax>
  __device__ __forceinline__ void take_simple_steps(const Relax& relax_rows) {
    constexpr VaryingGains varying = gains_are_scalars ? VaryingGains::none : VaryingGains::electric;
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      exchange_edges<Half::first>();
      update_rows<Half::first>(varying);
      exchange_edges<Half::second>();
      relax_rows(Tile2dSite<M, Real, Rows>{pass_, registers_});
      update_rows<Half::second>(varying);
    }
  }

  // Relaxing E needs no H, so the list is worked through in the first half, between the barriers that a step has
  // anyway.
  __device__ __forceinline__ void take_general_step(int level) {
    if (has_list() && held_.rows != 0) listed_losses().hand_in(held_, registers_.fields);
    exchange_edges<Half::first>();
    if (has_list()) listed_losses().relax_all();
    const bool mu_varies = pass_.media.format.mu_varies();
    if (mu_varies) {
      update_rows<Half::first>(VaryingGains::all);
    } else {
      update_rows<Half::first>(VaryingGains::electric);
    }
    act<Half::first>(level, mu_varies ? VaryingGains::all : VaryingGains::electric);

    exchange_edges<Half::second>();
    if (has_list() && held_.rows != 0) listed_losses().take_back(held_, registers_.fields);
    if (is_filled()) {
      filled_rows().with_relaxation(
          [&](const auto& relax_rows) { relax_rows(Tile2dSite<M, Real, Rows>{pass_, registers_}); });
    }
    update_rows<Half::second>(VaryingGains::electric);
    act<Half::second>(level, VaryingGains::electric);
  }

  // The row that waits for another warp's goes last.
  template <Half H>
  __device__ __forceinline__ void update_rows(VaryingGains varying) {
    auto site =
        site_for_update<IsGraded, H>(Tile2dSite<M, Real, Rows>{pass_, registers_, 0, varying}, queue_.region, first());
    FDTD_UNROLL
    for (int k = 0; k < Rows; ++k) {
      site.row = H == Half::first ? k : Rows - 1 - k;
      update<M, H>(site);
    }
  }

  template <Half H>
  __device__ __forceinline__ void act(int level, VaryingGains varying) {
    tasks_.template for_each<M, H>(level, [&](auto action, const TaskHead& head, const Task& task) {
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
  bool is_filled_ = false;
  bool has_list_ = false;
  HeldPacks held_;
  Tile2dRegisters<Real, Rows> registers_;
};

template <Model M, class Real, int Rows, bool IsGraded>
__global__ __launch_bounds__(most_warps(Rows) * warp_size,
                             1) void advance_tiles_2d(const __grid_constant__ Pass<Real> pass,
                                                      const __grid_constant__ TileQueue<Real> queue) {
  using Value = GpuPack<Real>;
  extern __shared__ __align__(box_alignment) std::byte memory_2d[];
  __shared__ CopyBarrier barrier;
  auto* shared = reinterpret_cast<Value*>(memory_2d);
  admit_next_pass();
  TileLookahead<Real> lookahead(queue);
  TileLoader<Real, Rows> loader(barrier, warp_size, static_cast<int>(blockDim.x / warp_size) * Rows);
  for (unsigned k = threadIdx.x; k < zero_packs; k += blockDim.x) shared[blockDim.x + k] = Value::all(0);
  __syncthreads();
  // Main memory has little to do at the end of a pass, and too much at the start of the next.
  if (lookahead.has_next()) {
    loader.send([&] {
      const Index3 origin = lookahead.current().origin;
      for (int slot = 0; slot < 3; ++slot) loader.prefetch(queue.fields, queue.field_map, slot, origin);
    });
  }

  for (int fetched = 0;; lookahead.advance()) {
    const TileKind kind = lookahead.current().kind;
    if (kind == TileKind::plain) {
      Tile2d<M, Real, Rows, IsGraded, TileKind::plain>(pass, queue, lookahead, loader, shared).run(fetched);
    } else if (kind == TileKind::dielectric) {
      Tile2d<M, Real, Rows, IsGraded, TileKind::dielectric>(pass, queue, lookahead, loader, shared).run(fetched);
    } else if (kind == TileKind::filled) {
      Tile2d<M, Real, Rows, IsGraded, TileKind::filled>(pass, queue, lookahead, loader, shared).run(fetched);
    } else {
      Tile2d<M, Real, Rows, IsGraded, TileKind::general>(pass, queue, lookahead, loader, shared).run(fetched);
    }
    if (!lookahead.has_next()) return;
    fetched = fields_to_fetch(lookahead.current(), lookahead.next());
    if (kind == TileKind::plain) continue;
    __syncthreads();  // the next tile has other uses for this one's shared memory
    loader.send([&] { loader.open(); });
  }
}

template <Model M, class Real>
BlockedKernel<Real> kernel_2d(int rows, bool is_graded) {
  if (is_graded) return advance_tiles_2d<M, Real, tall_rows, true>;
  return rows == tall_rows ? advance_tiles_2d<M, Real, tall_rows, false> : advance_tiles_2d<M, Real, short_rows, false>;
}

}  // namespace fdtd
