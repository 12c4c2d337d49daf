#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_2d_site.cuh"
#include "solver/cuda/blocked/warp_tasks.cuh"

namespace fdtd {

/// One thread's part in a task of a 2D tile.
template <Model M, class Real, int Rows>
class Tile2dFeature {
  using Value = GpuPack<Real>;
  static constexpr int local_state_row = local_state_group * Value::width;

 public:
  __device__ Tile2dFeature(const Pass<Real>& pass, const TaskHead& head, const Task& task, Real* shared, Real* scratch)
      : pass_(pass), head_(head), feature_(task.feature), is_met_(meets_lane(head)), rows_{is_met_ ? head.rows : 0U} {
    const auto thread = static_cast<unsigned>(head.local_state_thread + lane_index());
    const unsigned place = head.local_state + thread / local_state_group * Rows * local_state_row +
                           thread % local_state_group * Value::width;
    // A lane beside the feature reads zeros, which spares every row a test.
    Real* memory = head.state_is_shared || !is_met_ ? shared : scratch;
    local_state_ = memory + (is_met_ ? place : blockDim.x * Value::width);
  }

  /// Starts to copy the state. `first` is the thread's pack in its first row.
  __device__ __forceinline__ void load_local_state(Index3 first) const {
    if (!is_met_ || !has_state()) return;
    const std::int64_t pitch = feature_.state.row;
    const Real* source = pass_.state + feature_.state.offset(first);
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      Real* local = local_state_ + row * local_state_row;
      if (head_.state_is_shared && rows_.has(row)) {
        __pipeline_memcpy_async(local, source + row * pitch, sizeof(Value));
      } else {
        stream_in<Value>(rows_.has(row), source + row * pitch).store(local);
      }
    }
  }

  __device__ __forceinline__ void store_local_state(Index3 first, RowSpan owned) const {
    const RowSpan rows = rows_ & owned;
    if (rows.mask == 0 || !has_state()) return;
    const std::int64_t pitch = feature_.state.row;
    Real* target = pass_.next_state + feature_.state.offset(first);
    Value packs[Rows];
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) packs[row] = Value::load(local_state_ + row * local_state_row);
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (rows.has(row)) stream_out(packs[row], target + row * pitch);
    }
  }

  template <class Act>
  __device__ __forceinline__ void act(Act action, Tile2dSite<M, Real, Rows> site, int level) const {
    if constexpr (Act::effect == Effect::absorb && Act::axis == 0) {
      const ArraysAt<const Real> profile{pass_.tables + first_in_table(), head_.to_uptake};
      const Value tables[] = {load_or_zero<Value>(is_met_, profile[0]), load_or_zero<Value>(is_met_, profile[1])};
      act_on_local_state(action, site, [&](int /*row*/, int k) { return tables[k]; });
    } else if constexpr (Act::effect == Effect::absorb) {
      const Real* decay = kept_whole(pass_.tables + head_.table);
      const Real* profile[] = {decay, kept_whole(decay + head_.to_uptake)};
      act_on_local_state(action, site, [&](int row, int k) {
        return Value::all(rows_.has(row) ? __ldg(profile[k] + row * row_alignment) : 0);
      });
    } else {
      act_row_by_row(action, site, level);
    }
  }

 private:
  __device__ bool has_state() const { return head_.action % action_kinds < damping; }
  __device__ std::int64_t first_in_table() const { return head_.table + lane_index() * Value::width; }

  /// Hides how an address was made, or else the compiler makes it again for each row.
  __device__ static const Real* kept_whole(const Real* address) {
    asm("" : "+l"(address));
    return address;
  }

  template <class Table>
  struct LocalStateRow {
    const Tile2dFeature& owner;
    const Table& tables;
    int row;

    __device__ Value table(int k) const { return tables(row, k); }
    __device__ Value state(int /*k*/) const { return Value::load(owner.local_state_ + row * local_state_row); }
    __device__ void set_state(int /*k*/, const Value& value) const {
      if (owner.is_met_) value.store(owner.local_state_ + row * local_state_row);
    }
  };

  // `table(row, k)` must be 0 wherever the feature does not act.
  template <class Act, class Table>
  __device__ __forceinline__ void act_on_local_state(Act action, Tile2dSite<M, Real, Rows> site,
                                                     const Table& table) const {
    FDTD_UNROLL
    for (site.row = 0; site.row < Rows; ++site.row) action(site, LocalStateRow<Table>{*this, table, site.row});
  }

  template <class Act>
  __device__ __forceinline__ void act_row_by_row(Act action, Tile2dSite<M, Real, Rows> site, int level) const {
    FeatureData<Value> data;
    const bool varies_along_x = Act::effect != Effect::damp || feature_.axis == 0;
    if (!aim_at_table<Act::effect>(pass_, feature_, level, varies_along_x ? first_in_table() : head_.table, data))
      return;
    const std::int64_t pitch = feature_.table.row;
    FDTD_UNROLL
    for (site.row = 0; site.row < Rows; ++site.row) {
      data.reads = data.writes = rows_.has(site.row);
      action(site, data);
      if constexpr (Act::effect == Effect::record) {
        data.record_slot += pitch;
      } else {
        data.tables.first += pitch;
      }
    }
  }

  const Pass<Real>& pass_;
  const TaskHead& head_;
  const Feature& feature_;
  bool is_met_;
  RowSpan rows_;
  Real* local_state_;  // of a CPML
};

}  // namespace fdtd
