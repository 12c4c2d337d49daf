#pragma once

#include "solver/cuda/sheet.cuh"

namespace fdtd {

/// One thread's dealings with one feature of a 2D tile.
template <Model M, class Real, int Rows>
class SheetFeature {
  using Value = GpuPack<Real>;
  static constexpr int stash_row = stash_group * Value::width;

 public:
  /// `first` is the thread's pack in its first row.
  __device__ SheetFeature(const Pass<Real>& pass, const TileFeature& entry, Index3 first, int warp, Real* shared,
                          Real* scratch)
      : pass_(pass), entry_(entry), feature_(entry.feature), first_(first), warp_(warp) {
    const int lane = static_cast<int>(threadIdx.x % warp_size) - entry.first_lane;
    const int thread = (warp - entry.first_warp) * entry.lanes + lane;
    is_met_ = lane >= 0 && lane < entry.lanes;
    const int place = thread / stash_group * Rows * stash_row + thread % stash_group * Value::width;
    stash_ = {(entry.stash_is_shared ? shared : scratch) + entry.stash + place, entry.stash_next};
    // A lane beside the feature reads zeros, which spares every row a test.
    if (!is_met_) stash_ = {shared + blockDim.x * Value::width, 0};
  }

  __device__ __forceinline__ void fill_stash() const {
    const RowSpan rows = rows_within(feature_.box);
    for (int k = 0; is_met_ && k < feature_.states(); ++k) {
      const Real* source = column_at(pass_.state, feature_.state, first_)[k];
      Value packs[Rows];
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row)
        packs[row] = load_or_zero<Value>(rows.has(row), source + row * feature_.state.row);
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) packs[row].store(stash_[k] + row * stash_row);
    }
  }

  __device__ __forceinline__ void empty_stash(const Box& owned) const {
    const RowSpan rows = rows_within(feature_.box) & rows_within(owned);
    const std::int64_t pitch = feature_.state.row;
    for (int k = 0; rows.mask != 0 && k < feature_.states(); ++k) {
      Real* target = column_at(pass_.next_state, feature_.state, first_)[k];
      Value packs[Rows];
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) packs[row] = Value::load(stash_[k] + row * stash_row);
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if (rows.has(row)) packs[row].store(target + row * pitch);
      }
    }
  }

  template <class Act>
  __device__ __forceinline__ void act(Act action, SheetSite<M, Real, Rows> site, int level, Real* records,
                                      const Box& owned) const {
    if constexpr (Act::effect == Effect::absorb && Act::axis == 0) {
      const Column<const Real> profile = column_at(pass_.tables, feature_.table, first_);
      const Value tables[] = {load_or_zero<Value>(is_met_, profile[0]), load_or_zero<Value>(is_met_, profile[1])};
      act_on_stash(action, site, PoleSet{}, [&](int /*row*/, int k) { return tables[k]; });
    } else if constexpr (Act::effect == Effect::absorb) {
      const Column<const Real> profile = column_at(pass_.tables, feature_.table, first_);
      const RowSpan rows = rows_within(feature_.box);
      act_on_stash(action, site, PoleSet{}, [&](int row, int k) {
        return Value::all(rows.has(row) ? __ldg(profile[k] + row * row_alignment) : 0);
      });
    } else if constexpr (Act::effect == Effect::relax) {
      const std::int64_t uniform = entry_.by_warp[warp_];
      const PoleSet poles = feature_.poles;
      if (uniform == TileFeature::varies || poles.count > 1) return act_row_by_row(action, site, level, records, owned);
      // The commonest media get loops of their own, with their coefficients in registers.
      Real tables[RelaxTables::count(1)];
      FDTD_UNROLL
      for (int k = 0; k < RelaxTables::count(1); ++k) {
        tables[k] =
            is_met_ && k < RelaxTables::count(poles.count) ? pass_.tables[uniform + k * feature_.table.next] : 0;
      }
      const auto table = [&](int /*row*/, int k) { return Value::all(tables[k]); };
      if (poles.count == 0) return act_on_stash(action, site, PoleSet{0, false}, table);
      if (poles.has_currents) return act_on_stash(action, site, PoleSet{1, true}, table);
      act_on_stash(action, site, PoleSet{1, false}, table);
    } else {
      act_row_by_row(action, site, level, records, owned);
    }
  }

 private:
  __device__ RowSpan rows_within(const Box& box) const { return rows_meeting<Value, Rows>(box, first_); }

  template <class Table>
  struct StashRow {
    const SheetFeature& owner;
    const Table& tables;
    int row;

    __device__ Value table(int k) const { return tables(row, k); }
    __device__ Value state(int k) const { return Value::load(owner.stash_[k] + row * stash_row); }
    __device__ void set_state(int k, const Value& value) const {
      if (owner.is_met_) value.store(owner.stash_[k] + row * stash_row);
    }
  };

  // `table(row, k)` must be 0 wherever the feature does not act.
  template <class Act, class Table>
  __device__ __forceinline__ void act_on_stash(Act action, SheetSite<M, Real, Rows> site, PoleSet poles,
                                               const Table& table) const {
    FDTD_UNROLL
    for (site.row = 0; site.row < Rows; ++site.row) action(site, StashRow<Table>{*this, table, site.row}, poles);
  }

  template <class Act>
  __device__ __forceinline__ void act_row_by_row(Act action, SheetSite<M, Real, Rows> site, int level, Real* records,
                                                 const Box& owned) const {
    auto data = data_without_state<Value, Act::effect>(pass_, feature_, level, first_, records, true);
    const RowSpan rows =
        Act::effect == Effect::record ? rows_within(feature_.box) & rows_within(owned) : rows_within(feature_.box);
    const std::int64_t pitch = feature_.table.row;
    const PoleSet poles = feature_.poles;
    FDTD_UNROLL
    for (site.row = 0; site.row < Rows; ++site.row) {
      data.reads = data.writes = rows.has(site.row);
      data.old_state = data.new_state = {stash_.first + site.row * stash_row, stash_.next};
      action(site, data, poles);
      if constexpr (Act::effect == Effect::record) {
        data.record_slot += pitch;
      } else {
        data.tables.first += pitch;
      }
    }
  }

  const Pass<Real>& pass_;
  const TileFeature& entry_;
  const Feature& feature_;
  Index3 first_;
  int warp_;
  bool is_met_;
  Column<Real> stash_;
};

}  // namespace fdtd
