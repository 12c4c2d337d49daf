#include "solver/tiling/tasks.hpp"

#include <algorithm>
#include <bit>

#include "solver/tiling/uniformity.hpp"

namespace fdtd {
namespace {

unsigned bits_between(int first, int end) {
  const auto bits_below = [](int bit) { return (std::uint64_t{1} << std::clamp(bit, 0, warp_size)) - 1; };
  return static_cast<unsigned>(bits_below(end) & ~bits_below(first));
}

PlaneRun longest_idle_run(const std::vector<Task>& tasks, PlaneRun planes) {
  std::vector<PlaneRun> busy{{planes.end, planes.end}};
  for (const Task& task : tasks) busy.push_back(task.head.planes);
  std::ranges::sort(busy, {}, &PlaneRun::first);
  PlaneRun longest;
  int first = planes.first;
  for (const PlaneRun& run : busy) {
    if (run.first - first > longest.size()) longest = {first, run.first};
    first = std::max(first, run.end);
  }
  return longest;
}

class TaskAssigner {
 public:
  TaskAssigner(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, Index3 origin)
      : plan_(plan), shape_(shape), gpu_(gpu), origin_(origin), by_warp_(shape.threads / warp_size) {
    work_.shared_bytes = shape.shared_bytes;
  }

  // `met` is the feature's part of the tile, in whole packs.
  void add(const Feature& feature, const Box& met) {
    const Task task{.head = {.action = action_of(feature), .planes = {met.lo.z, met.hi.z}}, .feature = feature};
    const Box local{met.lo - origin_, met.hi - origin_};
    if (plan_.grid().dimensions() == 1) {
      by_warp_[0].push_back(task);
    } else if (plan_.grid().dimensions() == 3) {
      if (feature.effect != Effect::absorb) add_in_3d(task, local);
    } else if (!add_in_2d(task, local)) {
      return;
    }
    work_.cost += std::int64_t{met.shape().z} * (1 + feature.states());
  }

  void reserve_rings(int count) { work_.scratch += std::int64_t{count} * ring_planes * shape_.threads * shape_.pack; }

  TileWork finish() {
    if (std::ranges::all_of(by_warp_, &std::vector<Task>::empty)) return std::move(work_);
    for (const std::vector<Task>& tasks : by_warp_) {
      WarpTaskRange range{.idle = longest_idle_run(tasks, {origin_.z, origin_.z + shape_.size.z})};
      std::ranges::fill(range.stage_start, static_cast<int>(work_.tasks.size()));
      for (const Task& task : tasks) {
        for (int stage = index_of(stage_of(task.feature)) + 1; stage <= stage_count; ++stage)
          ++range.stage_start[stage];
        work_.tasks.push_back(task);
      }
      work_.warp_ranges.push_back(range);
    }
    return std::move(work_);
  }

 private:
  // A warp of a 3D tile holds parts of several rows.
  void add_in_3d(Task task, const Box& met) {
    const int lanes = shape_.size.x / shape_.pack;
    task.head.local_state = static_cast<int>(work_.scratch);
    reserve_rings(task.feature.states());
    for (int warp = 0; warp < std::ssize(by_warp_); ++warp) {
      task.head.lanes = 0;
      for (int y = met.lo.y; y < met.hi.y; ++y) {
        const int row_start = y * lanes - warp * warp_size;
        task.head.lanes |= bits_between(row_start + met.lo.x / shape_.pack, row_start + met.hi.x / shape_.pack);
      }
      if (task.head.lanes == 0) continue;
      Box strip = met;
      strip.lo.y = std::max(met.lo.y, warp * warp_size / lanes);
      strip.hi.y = std::min(met.hi.y, ceil_div((warp + 1) * warp_size, lanes));
      add_by_planes(task, {origin_ + strip.lo, origin_ + strip.hi}, by_warp_[warp]);
    }
  }

  // The longest uniform run of a zone's planes gets a task of its own, or none if nothing is lost there.
  void add_by_planes(const Task& task, const Box& strip, std::vector<Task>& tasks) const {
    UniformPlanes uniform{{strip.hi.z, strip.hi.z}};
    if (task.feature.effect == Effect::relax) uniform = longest_uniform_planes(plan_, task.feature, strip);
    const auto add = [&](PlaneRun planes, std::int64_t relaxation) {
      if (planes.size() == 0 || relaxation == no_relaxation) return;
      TaskHead& head = tasks.emplace_back(task).head;
      head.planes = planes;
      head.is_uniform = relaxation != varying_relaxation;
      head.table = relaxation;
    };
    add({strip.lo.z, uniform.planes.first}, varying_relaxation);
    add(uniform.planes, uniform.relaxation);
    add({uniform.planes.end, strip.hi.z}, varying_relaxation);
  }

  // Returns whether any warp has work to do.
  bool add_in_2d(Task task, const Box& met) {
    const int first_lane = met.lo.x / shape_.pack;
    const int lanes = met.shape().x / shape_.pack;
    const int first_warp = met.lo.y / shape_.rows;
    const int end_warp = ceil_div(met.hi.y, shape_.rows);
    task.head.lanes = bits_between(first_lane, first_lane + lanes);
    if (task.feature.effect == Effect::absorb) task.head.to_uptake = static_cast<int>(task.feature.table.next);
    task.local_state_next = round_up(lanes * (end_warp - first_warp), local_state_group) * shape_.rows * shape_.pack;

    const int sample_bytes = pack_bytes / shape_.pack;
    const std::int64_t samples = std::int64_t{task.local_state_next} * task.feature.states();
    task.head.state_is_shared = work_.shared_bytes + samples * sample_bytes <= gpu_.shared_memory;
    task.head.local_state =
        static_cast<int>(task.head.state_is_shared ? work_.shared_bytes / sample_bytes : work_.scratch);

    bool has_work = false;
    for (int warp = first_warp; warp < end_warp; ++warp) {
      const int y = warp * shape_.rows;
      task.head.local_state_thread = (warp - first_warp) * lanes - first_lane;
      task.head.rows = bits_between(met.lo.y - y, std::min(met.hi.y - y, shape_.rows));
      task.head.table = task.feature.table.offset(origin_ + along(1, y));
      if (task.feature.effect == Effect::relax) {
        const Box strip{origin_ + Index3{met.lo.x, y, 0}, origin_ + Index3{met.hi.x, y + shape_.rows, 1}};
        const std::int64_t uniform = uniform_relaxation(plan_, task.feature, strip);
        if (uniform == no_relaxation) continue;
        // Only a `CommonMedium` gains by it.
        task.head.is_uniform = uniform != varying_relaxation && is_common_medium(task.feature.poles);
        if (task.head.is_uniform) task.head.table = uniform;
      }
      by_warp_[warp].push_back(task);
      has_work = true;
    }
    if (has_work && task.head.state_is_shared) work_.shared_bytes += samples * sample_bytes;
    if (has_work && !task.head.state_is_shared) work_.scratch += samples;
    return has_work;
  }

  const Plan& plan_;
  const TileShape& shape_;
  const GpuLimits& gpu_;
  Index3 origin_;
  std::vector<std::vector<Task>> by_warp_;
  TileWork work_;
};

}  // namespace

TileWork assign_tasks(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, Index3 origin, const Box& owned,
                      unsigned faces) {
  TaskAssigner assigner(plan, shape, gpu, origin);
  assigner.reserve_rings(2 * std::popcount(faces));
  for (const Feature& feature : plan.features) {
    const Box reach = feature.effect == Effect::record ? owned : Box{origin, origin + shape.size};
    const Box met = intersection(aligned(feature.box, shape.pack), reach);
    if (!met.empty()) assigner.add(feature, met);
  }
  return assigner.finish();
}

}  // namespace fdtd
