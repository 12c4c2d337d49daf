#pragma once

#include <bit>

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_queue.cuh"

namespace fdtd {

/// One thread's work on a `LossList`. The block must meet between any two of `load`, `hand_in`, `relax_all`,
/// `take_back` and `store` that touch the same memory.
template <Model M, class Real>
class ListedLosses {
  using Value = GpuPack<Real>;
  static constexpr int components = lossy_components(M);

 public:
  __device__ ListedLosses(const LossList& list, Value* local, const Value* tables)
      : list_(list), slots_(local), tables_(tables) {}

  /// Starts to copy the tables to shared memory, if they go there. Returns the packs that this thread holds.
  __device__ __forceinline__ HeldPacks prepare(const LossView<Real>& view, Value* shared) const {
    const auto* tables = reinterpret_cast<const Value*>(view.tables + list_.first_table);
    for (int k = first_of_thread(); list_.local_tables.is_shared && k < list_.table_packs; k += threads()) {
      __pipeline_memcpy_async(shared + list_.local_tables.first_pack + k, tables + k, sizeof(Value));
    }
    return view.holders[list_.first_holder + threadIdx.x];
  }

  /// Starts to copy the state of the packs that lie outside `kept`. Boxes count from the tile's origin.
  __device__ __forceinline__ void load(const LossView<Real>& view, const Real* state, const Box& kept = {}) const {
    for_each_pack(view, [&](int k, const LossyPack& pack) {
      if (kept.contains(place_of(pack))) return;
      keys()[k] = pack.key;
      for_each_array(k, pack, [&](Value* local, bool exists, std::int64_t offset) {
        if (exists && list_.local.is_shared) {
          __pipeline_memcpy_async(local, state + offset, sizeof(Value));
        } else {
          *local = stream_in<Value>(exists, state + offset);
        }
      });
    });
  }

  /// Stores that of the packs within `owned` and outside `hidden`.
  __device__ __forceinline__ void store(const LossView<Real>& view, Real* state, const Box& owned,
                                        const Box& hidden = {}) const {
    for_each_pack(view, [&](int k, const LossyPack& pack) {
      if (!owned.contains(place_of(pack)) || hidden.contains(place_of(pack))) return;
      for_each_array(k, pack, [&](const Value* local, bool exists, std::int64_t offset) {
        if (exists) stream_out(*local, state + offset);
      });
    });
  }

  template <int Rows>
  __device__ __forceinline__ void hand_in(HeldPacks held, Value (&fields)[3][Rows]) const {
    for_each_held(held, fields, [](const Value& field, Value& slot) { slot = field; });
  }

  template <int Rows>
  __device__ __forceinline__ void take_back(HeldPacks held, Value (&fields)[3][Rows]) const {
    for_each_held(held, fields, [](Value& field, const Value& slot) { field = slot; });
  }

  __device__ __forceinline__ void relax_all() const {
    const int count = list_.count;
    const int slots = list_.slots;
    const PoleSet poles = list_.poles;
    const LossyPackKey* all_keys = keys();
#pragma unroll 1
    for (int k = first_of_thread(); k < components * count; k += threads()) {
      const int component = components > 1 && k >= count ? 1 : 0;
      const int pack = k - component * count;
      const LossyPackKey key = all_keys[pack];
      SlotSite site{slots_ + component * slots + key.slot};
      const PackData data{
          tables_ + component * (list_.table_packs / components) + key.table * RelaxTables::count(poles.count),
          slots_ + components * slots + component * poles.states() * count + pack, count};
      relax(site, Component{}, data, poles);
    }
  }

 private:
  // It holds one component, whichever that is.
  struct SlotSite {
    Value* slot;

    __device__ Value field(Component /*c*/) const { return *slot; }
    __device__ void set(Component /*c*/, const Value& value) { *slot = value; }
  };

  struct PackData {
    const Value* tables;
    Value* first;
    int next;

    __device__ Value table(int k) const { return tables[k]; }
    __device__ Value state(int k) const { return first[k * next]; }
    __device__ void set_state(int k, const Value& value) const { first[k * next] = value; }
  };

  __device__ static int first_of_thread() { return static_cast<int>(threadIdx.x); }
  __device__ static int threads() { return static_cast<int>(blockDim.x); }
  __device__ static Index3 place_of(const LossyPack& pack) { return {pack.lane * Value::width, pack.row, 0}; }

  __device__ Value* states() const { return slots_ + components * list_.slots; }
  __device__ LossyPackKey* keys() const {
    return reinterpret_cast<LossyPackKey*>(states() + components * list_.poles.states() * list_.count);
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_pack(const LossView<Real>& view, const Visit& visit) const {
    const auto* packs = reinterpret_cast<const int4*>(view.packs + list_.first_pack);
#pragma unroll 1
    for (int k = first_of_thread(); k < list_.count; k += threads())
      visit(k, std::bit_cast<LossyPack>(__ldg(packs + k)));
  }

  /// Calls `visit(local, exists, offset in the state)` for each array of the k-th pack. Its brick may lack some.
  template <class Visit>
  __device__ __forceinline__ void for_each_array(int k, const LossyPack& pack, const Visit& visit) const {
    const int count = list_.count;
    const int poles = list_.poles.count;
    const int variables = list_.poles.has_currents ? 2 * components : components;
    Value* local = states() + k;
#pragma unroll 1
    for (int variable = 0; variable < variables; ++variable) {
#pragma unroll 1
      for (int pole = 0; pole < poles; ++pole, local += count) {
        visit(local, pole < pack.poles, pack.state + (variable * pack.poles + pole) * brick_length);
      }
    }
  }

  template <int Rows, class Visit>
  __device__ __forceinline__ void for_each_held(HeldPacks held, Value (&fields)[3][Rows], const Visit& visit) const {
    for_each_component<M, Half::second>([&](auto c) {
      Value* slot = slots_ + gain_slot(M, c) * list_.slots + held.first_slot;
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if ((held.rows >> row & 1) != 0) visit(fields[slot_of(M, c)][row], *slot++);
      }
    });
  }

  const LossList& list_;
  Value* slots_;
  const Value* tables_;
};

}  // namespace fdtd
