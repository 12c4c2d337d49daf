#pragma once

#include <cooperative_groups.h>

#include "solver/cuda/blocked/listed_losses.cuh"
#include "solver/cuda/blocked/resident_2d_contacts.cuh"
#include "solver/cuda/blocked/resident_2d_layers.cuh"

// cuda/blocked on a small 2D grid: each block keeps one tile for the whole pass, its fields in registers and all else
// in shared memory. See solver/tiling/resident_tiling.hpp.
namespace fdtd {

template <Model M, class Real, int Rows, bool IsGraded>
class Resident2d {
  using Value = GpuPack<Real>;
  using Shared = Resident2dShared<Real, Rows>;
  using Site = Resident2dSite<M, Real, Rows>;
  static_assert(offsetof(Shared, gains) == resident_edge_packs(Rows, Value::width) * sizeof(Value));

 public:
  __device__ Resident2d(const Pass<Real>& pass, const ResidentGrid<Real>& grid, const ResidentTile& tile,
                        const ResidentThread& thread, Value* shared)
      : pass_(pass),
        grid_(grid),
        tile_(tile),
        shared_(shared),
        layers_(grid, tile, thread, shared, place()),
        contacts_(pass, grid, tile, thread, shared),
        has_list_(tile.losses.count > 0) {
    find_neighbours();
    load_gains();
    if (has_list_) held_ = losses().prepare(grid.losses, shared);
  }

  /// The two copies of the state take turns to carry the rims, so that no tile overwrites what another has yet to read.
  __device__ __forceinline__ void run() {
    const cooperative_groups::grid_group tiles = cooperative_groups::this_grid();
    int rounds = ceil_div(pass_.steps, grid_.depth);
    const Real* source = pass_.state;
    for (int step = 0;;) {
      load(source, step == 0 ? Box{} : tile_.kept);
      if (step == 0 && rounds % 2 == 0) tiles.sync();
      const int end = min(step + grid_.depth, pass_.steps);
#pragma unroll 1
      for (; step < end; ++step) take_step(step);

      Real* target = --rounds % 2 == 0 ? pass_.next_state : pass_.state;
      store(target, rounds == 0 ? Box{} : tile_.hidden);
      if (rounds == 0) return;
      tiles.sync();
      if (tile_.ghosts > 0) refresh_ghosts(target);
      source = target;
    }
  }

 private:
  __device__ int lanes() const { return grid_.tile_size.x / Value::width; }
  /// That of this thread's first sample in the tile. Threads that only fill up the last warp lie beyond it.
  __device__ Index3 place() const {
    int thread = self_;
    asm volatile("" : "+r"(thread));  // or else all that follows from it would take registers from the steps
    return {thread % lanes() * Value::width, thread / lanes() * Rows, 0};
  }
  __device__ Index3 first() const { return tile_.origin + place(); }
  __device__ Box in_tile(const Box& box) const { return {box.lo - tile_.origin, box.hi - tile_.origin}; }
  __device__ RowSpan rows_in(const Box& box, Index3 first) const {
    return first.y < tile_.origin.y + grid_.tile_size.y ? rows_meeting<Value, Rows>(box, first) : RowSpan{};
  }

  __device__ Shared& memory() const { return *reinterpret_cast<Shared*>(shared_); }
  __device__ Site site(bool mu_varies) { return {pass_, registers_, &memory().gains[0][0][self_], mu_varies}; }
  __device__ ListedLosses<M, Real> losses() const {
    return {tile_.losses, shared_ + tile_.losses.local.first_pack, shared_ + tile_.losses.local_tables.first_pack};
  }

  // H needs the E beyond it, and E the H before it.
  __device__ __forceinline__ void find_neighbours() {
    const Index3 at = place();
    const bool is_spare = at.y >= grid_.tile_size.y;
    neighbours_[0][0] = !is_spare && at.x + Value::width < grid_.tile_size.x ? self_ + 1 : Shared::nobody;
    neighbours_[0][1] = at.y + Rows < grid_.tile_size.y ? self_ + lanes() : Shared::nobody;
    neighbours_[1][0] = !is_spare && at.x > 0 ? self_ - 1 : Shared::nobody;
    neighbours_[1][1] = !is_spare && at.y > 0 ? self_ - lanes() : Shared::nobody;
    if (self_ >= 2) return;
    memory().edge_rows[self_][Shared::nobody] = Value::all(0);
    for (int row = 0; row < Rows; ++row) memory().row_ends[self_][row][Shared::nobody] = 0;
  }

  __device__ __forceinline__ void load_gains() {
    const RowSpan stored = rows_in(grid_.region, first());
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const std::int64_t offset = pass_.fields.offset(first() + along(1, row));
      const Real* entry = pass_.media.entry_of(stored.has(row) ? pass_.media.brick_at(offset) : Brick{}, offset);
      for (int slot = 0; slot < pass_.media.format.gains; ++slot) {
        memory().gains[slot][row][self_] = Value::load_constant(entry + slot * brick_length);
      }
    }
  }

  /// All of the tile's state but that within `kept`.
  __device__ __forceinline__ void load(const Real* state, const Box& kept) {
    const Index3 at = first();
    const RowSpan rows{~rows_in(kept, at).mask};
    const RowSpan stored = rows_in(grid_.region, at);
    for_each_field(at, rows, [&](Value& field, int row, int offset) {
      field = stream_in<Value>(stored.has(row), state + offset);
    });
    layers_.load(state, at, rows);
    if (has_list_) losses().load(grid_.losses, state, in_tile(kept));
    wait_for_copies();
  }

  /// All that it owns but that within `hidden`.
  __device__ __forceinline__ void store(Real* state, const Box& hidden) {
    const Index3 at = first();
    const RowSpan rows = rows_in(tile_.owned, at) & RowSpan{~rows_in(hidden, at).mask};
    for_each_field(at, rows, [&](const Value& field, int /*row*/, int offset) { stream_out(field, state + offset); });
    layers_.store(state, at, rows);
    if (has_list_) losses().store(grid_.losses, state, in_tile(tile_.owned), in_tile(hidden));
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_field(Index3 first, RowSpan rows, const Visit& visit) {
    const auto offset = static_cast<int>(pass_.fields.offset(first));
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (!rows.has(row)) continue;
      FDTD_UNROLL
      for (int slot = 0; slot < 3; ++slot) {
        visit(registers_.fields[slot][row], row,
              offset + slot * static_cast<int>(pass_.fields.next) + row * static_cast<int>(pass_.fields.row));
      }
    }
  }

  // Each tile copies the ghosts that it reads. Where two tiles overlap, both write the same values.
  __device__ __forceinline__ void refresh_ghosts(Real* state) const {
    constexpr int at_once = Rows > 4 ? 4 : 8;
    const auto threads = static_cast<int>(blockDim.x);
    for (int start = self_; start < tile_.ghosts; start += at_once * threads) {
      GhostCopy copies[at_once];
      Real values[at_once];
      FDTD_UNROLL
      for (int k = 0; k < at_once; ++k)
        copies[k] = grid_.ghosts[tile_.first_ghost + min(start + k * threads, tile_.ghosts - 1)];
      FDTD_UNROLL
      for (int k = 0; k < at_once; ++k) values[k] = copies[k].sign == 0 ? 0 : __ldcg(state + copies[k].image);
      FDTD_UNROLL
      for (int k = 0; k < at_once; ++k) {
        if (start + k * threads < tile_.ghosts) state[copies[k].ghost] = copies[k].sign < 0 ? -values[k] : values[k];
      }
    }
    __syncthreads();
  }

  template <Half H>
  __device__ __forceinline__ void exchange_edges() {
    constexpr int half = index_of(H);
    const auto& along_x = registers_.fields[slot_of(M, curl_source(layer_component(M, H, 0), 0))];
    const auto& along_y = registers_.fields[slot_of(M, curl_source(layer_component(M, H, 1), 1))];
    memory().edge_rows[half][self_] = along_y[H == Half::first ? 0 : Rows - 1];
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      memory().row_ends[half][row][self_] = along_x[row].lanes[H == Half::first ? 0 : Value::width - 1];
    }
    __syncthreads();
    registers_.beyond = memory().edge_rows[half][neighbours_[half][1]];
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) registers_.beside[row] = memory().row_ends[half][row][neighbours_[half][0]];
  }

  template <Half H>
  __device__ __forceinline__ void half_step(int step, bool mu_varies) {
    const Site at = site(mu_varies);
    auto updated = site_for_update<IsGraded, H>(at, grid_.region, first_);
    FDTD_UNROLL
    for (updated.row = 0; updated.row < Rows; ++updated.row) update<M, H>(updated);
    if (!layers_.exist() && !contacts_.has_sources()) return;
    layers_.template act<H>(at);
    if (contacts_.has_sources()) contacts_.template drive<H>(at, step);
  }

  __device__ __forceinline__ void take_step(int step) {
    if (held_.rows != 0) losses().hand_in(held_, registers_.fields);
    exchange_edges<Half::first>();
    if (pass_.media.format.mu_varies()) {
      half_step<Half::first>(step, true);
    } else {
      half_step<Half::first>(step, false);
    }
    if (has_list_) losses().relax_all();

    exchange_edges<Half::second>();
    if (held_.rows != 0) losses().take_back(held_, registers_.fields);
    half_step<Half::second>(step, false);
    contacts_.record(registers_.fields, step);
  }

  const Pass<Real>& pass_;
  const ResidentGrid<Real>& grid_;
  const ResidentTile& tile_;
  Value* shared_;
  int self_ = __shfl_sync(whole_warp, static_cast<int>(threadIdx.x), lane_index());  // see `kept_in_register`
  Index3 first_ = IsGraded ? first() : Index3{};
  int neighbours_[2][2];  // [half][axis]
  ResidentLayers<M, Real, Rows> layers_;
  ResidentContacts<M, Real, Rows> contacts_;
  bool has_list_;
  HeldPacks held_;
  Resident2dRegisters<Real, Rows> registers_{};
};

template <Model M, class Real, int Rows, bool IsGraded>
__global__ __launch_bounds__(resident_threads,
                             1) void advance_resident_2d(const __grid_constant__ Pass<Real> pass,
                                                         const __grid_constant__ ResidentGrid<Real> grid) {
  extern __shared__ __align__(pack_bytes) std::byte resident_memory[];
  __shared__ __align__(alignof(ResidentTile)) std::byte tile_bytes[sizeof(ResidentTile)];
  auto& tile = *reinterpret_cast<ResidentTile*>(tile_bytes);
  if (threadIdx.x == 0) tile = grid.tiles[blockIdx.x];
  const ResidentThread thread = grid.threads[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  Resident2d<M, Real, Rows, IsGraded>(pass, grid, tile, thread, reinterpret_cast<GpuPack<Real>*>(resident_memory))
      .run();
}

template <Model M, class Real, int Rows>
ResidentKernel<Real> resident_kernel_with(bool is_graded) {
  return is_graded ? advance_resident_2d<M, Real, Rows, true> : advance_resident_2d<M, Real, Rows, false>;
}

template <Model M, class Real>
ResidentKernel<Real> resident_kernel_2d(int rows, bool is_graded) {
  if (rows == resident_rows[0]) return resident_kernel_with<M, Real, resident_rows[0]>(is_graded);
  if (rows == resident_rows[1]) return resident_kernel_with<M, Real, resident_rows[1]>(is_graded);
  return resident_kernel_with<M, Real, resident_rows[2]>(is_graded);
}

}  // namespace fdtd
