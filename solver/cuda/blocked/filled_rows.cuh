#pragma once

#include "solver/cuda/blocked/async_copy.cuh"
#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_2d_site.cuh"
#include "solver/tiling/filling.hpp"

namespace fdtd {

/// The poles of one thread of a 2D warp that a common medium fills. The warp's shared memory holds their state as
/// [array][row][lane], and then the `first_pole` of each pack's brick.
template <Model M, class Real, int Rows>
class FilledRows {
  using Value = GpuPack<Real>;
  static constexpr int array_packs = Rows * warp_size;
  static constexpr unsigned no_poles = ~0U;  // metal

 public:
  __device__ FilledRows(const Pass<Real>& pass, const Filling& filling, Value* shared)
      : pass_(pass), medium_(filling.medium) {
    const int warps_below = __popc(filling.warps & ((1U << threadIdx.x / warp_size) - 1));
    Value* of_warp = shared + filling.first_pack + warps_below * filling.packs_a_warp;
    state_ = of_warp + lane_index();
    first_poles_ = reinterpret_cast<unsigned*>(of_warp + arrays() * array_packs) + lane_index();
  }

  /// Starts to copy the state. `first` is the thread's pack in its first row.
  __device__ __forceinline__ void load(Index3 first, RowSpan stored) const {
    if (medium_.poles == 0) return;
    const std::int64_t offset = pass_.fields.offset(first);
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const Brick brick = stored.has(row) ? load_brick(pass_.media, offset + row * pass_.fields.row) : Brick{};
      first_poles_[row * warp_size] = brick.is_lossy() ? brick.first_pole() : no_poles;
    }
    for_each_pack(first, RowSpan{~0U}, [&](Value* local, bool exists, std::int64_t place) {
      copy_or_clear(local, exists, pass_.state + place);
    });
  }

  __device__ __forceinline__ void store(Index3 first, RowSpan owned) const {
    for_each_pack(first, owned, [&](const Value* local, bool exists, std::int64_t place) {
      if (exists) stream_out(*local, pass_.next_state + place);
    });
  }

  /// Calls `visit(relax_rows)`, where `relax_rows(site)` has its coefficients in registers and its poles as constants.
  template <class Visit>
  __device__ __forceinline__ void with_relaxation(const Visit& visit) const {
    if (medium_.poles == 0) return visit(Relaxation<0, false>(*this));
    if (pass_.media.format.has_currents) return visit(Relaxation<1, true>(*this));
    visit(Relaxation<1, false>(*this));
  }

 private:
  struct RowData {
    const Real* tables;
    Value* first;

    __device__ Value table(int k) const { return Value::all(tables[k]); }
    __device__ Value state(int k) const { return first[k * array_packs]; }
    __device__ void set_state(int k, const Value& value) const { first[k * array_packs] = value; }
  };

  template <int Poles, bool HasCurrents>
  struct Relaxation {
    Real tables[lossy_components(M)][RelaxTables::count(Poles)];
    Value* state;

    __device__ explicit Relaxation(const FilledRows& rows) : state(rows.state_) {
      FDTD_UNROLL
      for (int slot = 0; slot < lossy_components(M); ++slot) {
        const Real* first = rows.pass_.media.palette + rows.medium_.tables[slot];
        FDTD_UNROLL
        for (int k = 0; k < RelaxTables::count(Poles); ++k) tables[slot][k] = __ldg(first + k * brick_length);
      }
    }

    __device__ __forceinline__ void operator()(Tile2dSite<M, Real, Rows> site) const {
      constexpr PoleSet poles{Poles, HasCurrents};
      FDTD_UNROLL
      for (site.row = Rows - 1; site.row >= 0; --site.row) {
        for_each_component<M, Half::second>([&](auto c) {
          const int slot = gain_slot(M, c);
          relax(site, c, RowData{tables[slot], state + (slot * poles.states() * Rows + site.row) * warp_size}, poles);
        });
      }
    }
  };

  __device__ int arrays() const { return medium_.poles * pass_.media.format.state_rows_per_pole(); }

  /// Calls `visit(local, exists, place in the state)` for each array in each of some rows.
  template <class Visit>
  __device__ __forceinline__ void for_each_pack(Index3 first, RowSpan rows, const Visit& visit) const {
    const int count = arrays();
#pragma unroll 1
    for (int array = 0; array < count; ++array) {
      const std::int64_t start = pass_.media.state_of(Brick{}, first.x) + array * brick_length;
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        const unsigned first_pole = first_poles_[row * warp_size];
        visit(state_ + array * array_packs + row * warp_size, rows.has(row) && first_pole != no_poles,
              start + std::int64_t{first_pole} * (count * brick_length));
      }
    }
  }

  const Pass<Real>& pass_;
  const CommonMedium& medium_;
  Value* state_;
  unsigned* first_poles_;
};

}  // namespace fdtd
