#include "solver/tiling/tasks.hpp"

#include <algorithm>

namespace fdtd {
namespace {

unsigned bits_between(int first, int end) {
  const auto bits_below = [](int bit) { return (std::uint64_t{1} << std::clamp(bit, 0, warp_size)) - 1; };
  return static_cast<unsigned>(bits_below(end) & ~bits_below(first));
}

class TaskAssigner {
 public:
  TaskAssigner(const Plan& plan, const TileShape& shape, Index3 origin, LocalMemory& memory)
      : plan_(plan), shape_(shape), origin_(origin), memory_(memory), by_warp_(shape.threads / warp_size) {}

  // `met` is the feature's part of the tile, in whole packs.
  void add(const Feature& feature, const Box& met) {
    const Task task{.head = {.action = action_of(feature)}, .feature = feature};
    const Box local{met.lo - origin_, met.hi - origin_};
    if (plan_.grid().dimensions() == 1) {
      by_warp_[0].push_back(task);
    } else {
      add_in_2d(task, local);
    }
    work_.cost += feature.effect == Effect::absorb ? 2 : 1;
  }

  TileWork finish() {
    if (std::ranges::all_of(by_warp_, &std::vector<Task>::empty)) return std::move(work_);
    for (const std::vector<Task>& tasks : by_warp_) {
      WarpTaskRange range;
      std::ranges::fill(range.group_start, static_cast<int>(work_.tasks.size()));
      for (const Task& task : tasks) {
        const int group = task_group(task.feature.half(), task.feature.effect == Effect::record);
        for (int later = group + 1; later <= task_groups; ++later) ++range.group_start[later];
        work_.tasks.push_back(task);
      }
      work_.warp_ranges.push_back(range);
    }
    return std::move(work_);
  }

 private:
  void add_in_2d(Task task, const Box& met) {
    const int first_lane = met.lo.x / shape_.pack;
    const int lanes = met.shape().x / shape_.pack;
    const int first_warp = met.lo.y / shape_.rows;
    const int end_warp = ceil_div(met.hi.y, shape_.rows);
    task.head.lanes = bits_between(first_lane, first_lane + lanes);
    if (task.feature.effect == Effect::absorb) {
      const int threads = round_up(lanes * (end_warp - first_warp), local_state_group);
      const LocalPlace place = memory_.take(std::int64_t{threads} * shape_.rows);
      task.head.local_state = place.first_pack * shape_.pack;
      task.head.state_is_shared = place.is_shared;
      task.head.to_uptake = static_cast<int>(task.feature.table.next);
    }

    for (int warp = first_warp; warp < end_warp; ++warp) {
      const int y = warp * shape_.rows;
      task.head.local_state_thread = (warp - first_warp) * lanes - first_lane;
      task.head.rows = bits_between(met.lo.y - y, std::min(met.hi.y - y, shape_.rows));
      task.head.table = task.feature.table.offset(origin_ + along(1, y));
      by_warp_[warp].push_back(task);
    }
  }

  const Plan& plan_;
  const TileShape& shape_;
  Index3 origin_;
  LocalMemory& memory_;
  std::vector<std::vector<Task>> by_warp_;
  TileWork work_;
};

}  // namespace

TileWork assign_tasks(const Plan& plan, const TileShape& shape, Index3 origin, const Box& owned, LocalMemory& memory) {
  TaskAssigner assigner(plan, shape, origin, memory);
  for (const Feature& feature : plan.features) {
    const Box reach = feature.effect == Effect::record ? owned : Box{origin, origin + shape.size};
    const Box met = intersection(aligned(feature.box, shape.pack), reach);
    if (!met.empty()) assigner.add(feature, met);
  }
  return assigner.finish();
}

}  // namespace fdtd
