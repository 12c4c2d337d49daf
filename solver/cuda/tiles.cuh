#pragma once

#include "solver/physics/pack.hpp"
#include "solver/plan/tiling.hpp"
#include "solver/stepping/pass.hpp"

// What the 1D, 2D and 3D forms of cuda/blocked share.
namespace fdtd {

template <class Real>
using GpuPack = Pack<Real, pack_bytes / sizeof(Real)>;

inline constexpr unsigned whole_warp = 0xffffffff;

/// The shuffle shows the compiler that a whole warp has this value, so that branches on it cost no reconvergence.
__device__ __forceinline__ int warp_index() {
  return __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
}

/// A `Tiling` in the GPU's memory.
template <class Real>
struct TileQueue {
  const Tile* tiles = nullptr;
  int count = 0;
  const TileFeature* features = nullptr;
  const int* gain_planes = nullptr;
  Box stored;
  int gain_arrays = 0;
  Real* scratch = nullptr;
  std::int64_t scratch_per_block = 0;
  unsigned* tickets = nullptr;

  __device__ Real* block_scratch() const { return scratch + blockIdx.x * scratch_per_block; }

  /// Blocks stay for the whole pass. Each starts with the tile of its own number, and draws one more for each that it
  /// runs, so the counter wraps to 0 with the last tile. All threads must call this; it includes a barrier.
  __device__ int draw_next() const {
    __shared__ int ticket;
    if (count <= static_cast<int>(gridDim.x)) return count;
    __syncthreads();
    if (threadIdx.x == 0) ticket = static_cast<int>(gridDim.x + atomicInc(tickets, count - 1));
    __syncthreads();
    return ticket;
  }
};

/// Lets the next pass set itself up during this one, and waits until the last one has stored everything.
__device__ inline void follow_last_pass() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void prefetch_to_l2(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// The pack one sample along x, whose missing sample is in the neighbouring lane. A row's end gets a wrong one.
template <class Value>
__device__ __forceinline__ Value shift_across_lanes(const Value& pack, int direction) {
  return pack.shifted(direction, direction > 0 ? __shfl_down_sync(whole_warp, pack.lanes[0], 1)
                                               : __shfl_up_sync(whole_warp, pack.lanes[Value::width - 1], 1));
}

/// Whether a box holds any sample of the pack at `at`.
template <class Value>
__device__ __forceinline__ bool meets(const Box& box, Index3 at) {
  return Box{box.lo - Index3{Value::width - 1, 0, 0}, box.hi}.contains(at);
}

/// Calls `visit(action, entry, records)` for the features of a tile that act in one stage of the `level`-th step, and
/// that `concerns(entry)`, which must be the same for a whole warp.
template <Model M, Stage S, class Real, class Concerns, class Visit>
__device__ __forceinline__ void for_each_feature(const Pass<Real>& pass, const TileFeature* features,
                                                 const int (&stage_start)[stage_count + 1], int level,
                                                 const Concerns& concerns, const Visit& visit) {
  if constexpr (can_have_features(M, S)) {
#pragma unroll 1
    for (int k = stage_start[index_of(S)]; k < stage_start[index_of(S) + 1]; ++k) {
      const TileFeature& entry = features[k];
      if (!concerns(entry)) continue;
      Real* records = entry.feature.effect == Effect::record ? pass.record_memory(entry.feature, level) : nullptr;
      if (entry.feature.effect == Effect::record && records == nullptr) continue;
      with_action<M, S>(entry.feature, [&](auto action) { visit(action, entry, records); });
    }
  }
}

/// The tables or the record slot of a feature at one pack. Only its owner records a sample.
template <class Value, Effect E, class Real>
__device__ __forceinline__ FeatureData<Value> data_without_state(const Pass<Real>& pass, const Feature& feature,
                                                                 int level, Index3 at, Real* records, bool is_owned) {
  FeatureData<Value> data;
  data.reads = meets<Value>(feature.box, at);
  data.writes = data.reads && (E != Effect::record || is_owned);
  if constexpr (E == Effect::record) {
    data.record_slot = records + feature.table.offset(at);
  } else {
    data.tables = column_at(pass.table_memory(feature, E, level), feature.table, at);
  }
  return data;
}

}  // namespace fdtd
