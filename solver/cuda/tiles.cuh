#pragma once

#include <cuda_pipeline.h>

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

/// The same address in shared memory. After a shuffle the compiler must keep it in a register; otherwise it reads the
/// thread's number again in every step, which is slow.
template <class Value>
__device__ __forceinline__ Value* kept_in_register(Value* shared) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  return static_cast<Value*>(__cvta_shared_to_generic(__shfl_sync(whole_warp, address, threadIdx.x % warp_size)));
}

/// Starts to copy a pack into shared memory, or else zeros. `__pipeline_wait_prior` waits for it.
template <class Value>
__device__ __forceinline__ void fetch_or_zero(bool condition, const typename Value::Real* from, Value* to) {
  if (condition) {
    __pipeline_memcpy_async(to, from, sizeof(Value));
  } else {
    *to = Value::all(0);
  }
}

/// A `Tiling` in the GPU's memory.
template <class Real>
struct TileQueue {
  const Tile* tiles = nullptr;
  int count = 0;
  const TileFeature* features = nullptr;
  const PlaneRun* gain_planes = nullptr;
  Box stored;
  int gain_arrays = 0;
  int shared_packs = 0;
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

/// `overlap` without a branch, so that the loads of a box's corners do not wait for each other.
__device__ __forceinline__ bool touch(const Box& a, const Box& b) {
  const Index3 shared = intersection(a, b).shape();
  return min(shared.x, min(shared.y, shared.z)) > 0;
}

/// Whether a box holds any sample of the pack at `at`.
template <class Value>
__device__ __forceinline__ bool meets(const Box& box, Index3 at) {
  return touch(box, {at, at + Index3{Value::width, 1, 1}});
}

/// The features of a tile that concern one warp. Each lane looks at one, so that a stage with none costs a single test.
class WarpFeatures {
 public:
  /// `concerns(entry)` must not depend on the lane.
  template <class Concerns>
  __device__ __forceinline__ void find(const TileFeature* features, const Tile& tile, const Concerns& concerns) {
    first_ = tile.stage_start[0];
    has_more_ = tile.stage_start[stage_count] - first_ > warp_size;
    const int k = first_ + static_cast<int>(threadIdx.x % warp_size);
    const bool is_found = k < tile.stage_start[stage_count] && concerns(features[k]);
    FDTD_UNROLL
    for (int stage = 0; stage < stage_count; ++stage) {
      found_[stage] =
          __ballot_sync(whole_warp, is_found && k >= tile.stage_start[stage] && k < tile.stage_start[stage + 1]);
    }
  }

  /// Calls `visit(action, entry, records)` for those that act in one stage of the `level`-th step.
  template <Model M, Stage S, class Real, class Concerns, class Visit>
  __device__ __forceinline__ void for_each(const Pass<Real>& pass, const TileFeature* features, const Tile& tile,
                                           int level, const Concerns& concerns, const Visit& visit) const {
    if constexpr (can_have_features(M, S)) {
      unsigned waiting = found_[index_of(S)];
#pragma unroll 1
      for (int k = 0; waiting != 0 || has_more_; waiting &= waiting - 1) {
        if (waiting != 0) {
          k = first_ + __ffs(static_cast<int>(waiting)) - 1;
        } else {
          k = max(max(k + 1, first_ + warp_size), tile.stage_start[index_of(S)]);
          if (k >= tile.stage_start[index_of(S) + 1]) break;
          if (!concerns(features[k])) continue;
        }
        const TileFeature& entry = features[k];
        const Feature feature = entry.feature;  // a copy, whose loads go out together
        Real* records = feature.effect == Effect::record ? pass.record_memory(feature, level) : nullptr;
        if (feature.effect == Effect::record && records == nullptr) continue;
        with_action<M, S>(feature, [&](auto action) { visit(action, entry, records); });
      }
    }
  }

 private:
  unsigned found_[stage_count]{};
  int first_ = 0;
  bool has_more_ = false;  // than there are lanes
};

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
