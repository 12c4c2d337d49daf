#pragma once

#include "solver/cuda/blocked/async_copy.cuh"
#include "solver/cuda/blocked/resident_2d_site.cuh"
#include "solver/cuda/blocked/streaming.cuh"

namespace fdtd {

/// The CPML and the absorbers at one thread of a resident 2D tile. Their profiles and state lie in shared memory.
template <Model M, class Real, int Rows>
class ResidentLayers {
  using Value = GpuPack<Real>;
  using Site = Resident2dSite<M, Real, Rows>;

 public:
  /// `place` is that of the thread's first sample in the tile.
  __device__ ResidentLayers(const ResidentGrid<Real>& grid, const ResidentTile& tile, const ResidentThread& thread,
                            Value* shared, Index3 place)
      : grid_(grid), shared_(shared), state_{thread.cpml_state[0], thread.cpml_state[1]}, damps_(thread.damps) {
    auto* profiles = reinterpret_cast<Real*>(shared + tile.local_profiles);
    const int samples = LayerProfile::length * (grid.tile_size.x + grid.tile_size.y);
    for (unsigned k = threadIdx.x; k < samples; k += blockDim.x) profiles[k] = grid.profiles[blockIdx.x * samples + k];
    of_lane_ = reinterpret_cast<const Value*>(profiles + LayerProfile::length * place.x);
    of_rows_ = profiles + LayerProfile::length * (grid.tile_size.x + place.y);
  }

  __device__ bool exist() const { return state_[0] != 0 || state_[1] != 0 || damps_; }

  /// Starts to copy the state of some rows. `first` is the thread's pack in its first row.
  __device__ __forceinline__ void load(const Real* state, Index3 first, RowSpan rows) const {
    for_each_pack(first, rows, [&](Value* local, bool exists, std::int64_t offset) {
      copy_or_clear(local, exists, state + offset);
    });
  }

  __device__ __forceinline__ void store(Real* state, Index3 first, RowSpan rows) const {
    for_each_pack(first, rows, [&](const Value* local, bool exists, std::int64_t offset) {
      if (exists) stream_out(*local, state + offset);
    });
  }

  template <Half H>
  __device__ __forceinline__ void act(const Site& site) const {
    // In a loop the compiler takes the differences afresh. To keep the update's would need more registers than there
    // are.
#pragma unroll(Rows > 2 ? 1 : 2)
    for (int axis = 0; axis < 2; ++axis) {
      if (axis == 0 && state_[0] != 0) act_along<Effect::absorb, H, 0>(site, LayerProfile::cpml(H));
      if (axis == 1 && state_[1] != 0) act_along<Effect::absorb, H, 1>(site, LayerProfile::cpml(H));
    }
    if (!damps_) return;
    act_along<Effect::damp, H, 0>(site, LayerProfile::loss(H));
    act_along<Effect::damp, H, 1>(site, LayerProfile::loss(H));
  }

 private:
  struct RowData {
    Value tables[2];
    Value* psi;

    __device__ Value table(int k) const { return tables[k]; }
    __device__ Value state(int /*k*/) const { return *psi; }
    __device__ void set_state(int /*k*/, const Value& value) const { *psi = value; }
  };

  // The tables of all rows come first, since no load can pass a store to what might be the same memory.
  template <Effect E, Half H, int Axis>
  __device__ __forceinline__ void act_along(Site site, int first_table) const {
    RowData data[Rows];
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      FDTD_UNROLL
      for (int k = 0; k < (E == Effect::absorb ? 2 : 1); ++k) {
        data[row].tables[k] =
            Axis == 0 ? of_lane_[first_table + k] : Value::all(of_rows_[row * LayerProfile::length + first_table + k]);
      }
      data[row].psi = shared_ + state_[Axis] + index_of(H) * Rows + row;
    }
    FDTD_UNROLL
    for (site.row = 0; site.row < Rows; ++site.row)
      Action<E, layer_component(M, H, Axis), Axis>{}(site, data[site.row]);
  }

  /// Calls `visit(local, exists, offset in the plan's state)` for each pack of state in some rows.
  template <class Visit>
  __device__ __forceinline__ void for_each_pack(Index3 first, RowSpan rows, const Visit& visit) const {
    FDTD_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      if (state_[axis] == 0 || rows.mask == 0) continue;
      FDTD_UNROLL
      for (int half = 0; half < 2; ++half) {
        const auto& [one, other] = grid_.cpml[half][axis];
        const RowSpan in_one = rows_meeting<Value, Rows>(one.box, first);
        const RowSpan in_other = rows_meeting<Value, Rows>(other.box, first);
        // A grid that fits on the chip needs no wider offsets.
        const auto offset_in = [&](const Strides& array, int row) {
          return static_cast<int>(array.origin) + first.x + (first.y + row) * static_cast<int>(array.row);
        };
        FDTD_UNROLL
        for (int row = 0; row < Rows; ++row) {
          if (!rows.has(row)) continue;
          visit(shared_ + state_[axis] + half * Rows + row, in_one.has(row) || in_other.has(row),
                in_one.has(row) ? offset_in(one.state, row) : offset_in(other.state, row));
        }
      }
    }
  }

  const ResidentGrid<Real>& grid_;
  Value* shared_;
  int state_[2];
  bool damps_;
  const Value* of_lane_;
  const Real* of_rows_;
};

}  // namespace fdtd
