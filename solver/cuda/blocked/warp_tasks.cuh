#pragma once

#include "solver/cuda/blocked/tile_queue.cuh"
#include "solver/cuda/blocked/warp.cuh"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// Walks through one warp's `WarpTaskRange`.
class WarpTasks {
 public:
  WarpTasks() = default;
  template <class Real>
  __device__ WarpTasks(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile, int warp)
      : range_(queue.warp_ranges[tile.first_warp_range + warp]), tasks_(queue.tasks) {
    // Each lane looks at some of the levels.
    bool is_sampled = false;
    const auto look_at = [&](const TaskHead& /*head*/, const Task& tap) {
      for (int level = lane_index(); level < pass.steps; level += warp_size) {
        is_sampled |= pass.samples_at(tap.feature.every, level);
      }
    };
    for_each_between(range_.group_start[1], range_.group_start[2], look_at);
    for_each_between(range_.group_start[3], range_.group_start[4], look_at);
    sampled_levels_ = __ballot_sync(whole_warp, is_sampled);
  }

  /// Calls `visit(head, task)` for all of them.
  template <class Visit>
  __device__ __forceinline__ void for_each(const Visit& visit) const {
    for_each_between(range_.group_start[0], range_.group_start[task_groups], visit);
  }

  /// Calls `visit(action, head, task)` for those of one half of the `level`-th step.
  template <Model M, Half H, class Visit>
  __device__ __forceinline__ void for_each(int level, const Visit& visit) const {
    const auto dispatch = [&](const TaskHead& head, const Task& task) {
      with_action<M, H>(head.action, [&](auto action) { visit(action, head, task); });
    };
    const bool is_sampled = (sampled_levels_ >> level % warp_size & 1) != 0;
    const int* starts = range_.group_start + task_group(H, false);
    for_each_between(starts[0], is_sampled ? starts[2] : starts[1], dispatch);
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_each_between(int first, int end, const Visit& visit) const {
#pragma unroll 1
    for (int k = first; k < end; ++k) visit(load_head(tasks_[k]), tasks_[k]);
  }

  // A plain copy would be loaded piece by piece, each where it is first needed.
  __device__ static TaskHead load_head(const Task& task) {
    int4 words[sizeof(TaskHead) / sizeof(int4)];
    FDTD_UNROLL
    for (unsigned k = 0; k < sizeof(words) / sizeof(int4); ++k)
      words[k] = __ldg(reinterpret_cast<const int4*>(&task.head) + k);
    TaskHead head;
    memcpy(&head, words, sizeof(head));
    return head;
  }

  WarpTaskRange range_;
  const Task* tasks_ = nullptr;
  unsigned sampled_levels_ = 0;  // a bit for each level, modulo 32, in which some tap records
};

__device__ __forceinline__ bool meets_lane(const TaskHead& head) { return (head.lanes >> lane_index() & 1) != 0; }

/// Points `data` at an offset in a feature's table, in the `level`-th step. Returns false for a tap that skips it.
template <Effect E, class Real, class Data>
__device__ __forceinline__ bool aim_at_table(const Pass<Real>& pass, const Feature& feature, int level,
                                             std::int64_t offset, Data& data) {
  if constexpr (E == Effect::record) {
    Real* records = pass.record_memory(feature, level);
    if (records == nullptr) return false;
    data.record_slot = records + offset;
  } else {
    data.tables = {pass.table_memory(feature, E, level) + offset, feature.table.next};
  }
  return true;
}

}  // namespace fdtd
