#include "solver/mesh/thin_barrier.hpp"

#include <algorithm>
#include <bitset>

namespace fdtd::mesh {
namespace {

constexpr int detour_reach = 3;  // half cells
constexpr Box detour_box{{-detour_reach, -detour_reach, -detour_reach},
                         {detour_reach + 1, detour_reach + 1, detour_reach + 1}};

}  // namespace

ThinBarrier::ThinBarrier(const Scene& scene, Barrier barrier, Component c)
    : scene_(scene), grid_(scene.grid()), barrier_(barrier), c_(c), probe_(scene, barrier) {}

std::vector<RowPart> ThinBarrier::closing_samples(Index3 first, int count) {
  row_ = first;
  found_.clear();
  search({first.x, first.x + count});
  return found_;
}

// Halves the part until the ways from its samples to their H samples meet no surface, or it is the same all along.
void ThinBarrier::search(RowPart part) {
  const Cover on_ways = barrier_cover(around(part, 0, 0.5));
  if (on_ways <= Cover::full) return;
  constexpr double sight = detour_reach / 2.0;
  const bool is_clear_of_x_walls = part.lo > sight && part.hi + sight < grid_.cells.x;
  if (part.hi - part.lo == 1 ||
      (on_ways == Cover::layered && is_clear_of_x_walls && barrier_cover(around(part, sight, sight)) == on_ways)) {
    if (closes_a_way(part.lo)) found_.push_back(part);
    return;
  }
  const int half = part.lo + (part.hi - part.lo) / 2;
  search({part.lo, half});
  search({half, part.hi});
}

// All within so many cells of the samples. Where that reaches a seam, it is the grid from end to end.
Region ThinBarrier::around(RowPart part, double along_field, double across_field) const {
  Region region;
  for (int axis = 0; axis < grid_.dimensions(); ++axis) {
    const double reach = axis == axis_of(c_) ? along_field : across_field;
    const double low = (axis == 0 ? part.lo : row_[axis]) + grid_.shift(c_, axis) - reach;
    const double high = (axis == 0 ? part.hi - 1 : row_[axis]) + grid_.shift(c_, axis) + reach;
    const bool wraps = grid_.is_periodic(axis) && (low <= 0 || high >= grid_.cells[axis]);
    region.min[axis] = grid_.coordinate_at(axis, wraps ? 0 : low);
    region.max[axis] = grid_.coordinate_at(axis, wraps ? grid_.cells[axis] : high);
  }
  return grid_.grown(region, 2 * cell_tolerance);
}

Cover ThinBarrier::barrier_cover(const Region& region) {
  scene_.find_layers(region, near_);
  visible_.clear();
  const Cover cover = keep_visible(near_, region, visible_);
  return std::ranges::any_of(visible_, barrier_) ? cover : Cover::none;
}

// A sample on a seam has ways at both ends of the grid.
bool ThinBarrier::closes_a_way(int x) {
  const Index3 at{x, row_.y, row_.z};
  Box ends{{}, {1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) ends.hi[axis] += is_on_seam(grid_, c_, axis, at[axis]) ? 1 : 0;
  bool closes = false;
  for_each_sample(ends, [&](Index3 end) {
    Index3 sample;
    for (int axis = 0; axis < 3; ++axis) {
      const int index = ends.hi[axis] == 2 ? end[axis] * grid_.cells[axis] : at[axis];
      sample[axis] = 2 * index + (grid_.shift(c_, axis) > 0 ? 1 : 0);
    }
    closes = closes || closes_a_way_from(sample);
  });
  return closes;
}

bool ThinBarrier::closes_a_way_from(Index3 sample) {
  const int field_axis = axis_of(c_);
  std::vector<Index3> beyond;  // the samples outside the barrier that are no nearer to it
  for (int axis = 0; axis < grid_.dimensions(); ++axis) {
    for (const int step : {-1, 1}) {
      const Index3 h = sample + along(axis, step);
      if (axis == field_axis || h[axis] < 0 || h[axis] / 2 >= grid_.cells[axis]) continue;
      const BarrierProbe::Hit hit = probe_.look(sample, axis, 2 * step);
      if (hit.distance == 0) return false;
      if (hit.distance > 0.5 + cell_tolerance) continue;
      if (hit.is_plate) return true;

      const auto note = [&](int other_axis, int side) {
        const Index3 other = h + along(other_axis, side);
        const double distance = probe_.look(other, other_axis, -2 * side).distance;
        if (distance > 0 && distance > hit.distance - cell_tolerance) beyond.push_back(other);
      };
      note(axis, step);
      if (field_axis >= grid_.dimensions()) continue;
      note(field_axis, -1);
      note(field_axis, 1);
    }
  }
  return !reaches_all(sample, beyond);
}

// A breadth-first search by half cells.
bool ThinBarrier::reaches_all(Index3 start, std::vector<Index3>& goals) {
  std::bitset<detour_box.size()> is_reached;
  is_reached.set(detour_box.offset({}));
  std::vector<Index3> reached{Index3{}};  // from the start
  for (std::size_t next = 0; next < reached.size() && !goals.empty(); ++next) {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      for (const int step : {-1, 1}) {
        const Index3 to = reached[next] + along(axis, step);
        if (!detour_box.contains(to) || is_reached[detour_box.offset(to)]) continue;
        if (!is_open(start + reached[next], axis, step)) continue;
        is_reached.set(detour_box.offset(to));
        reached.push_back(to);
        std::erase(goals, start + to);
      }
    }
  }
  return goals.empty();
}

// A step goes on through a seam, and ends at any other wall.
bool ThinBarrier::is_open(Index3 from, int axis, int step) {
  Index3 low = from + along(axis, std::min(step, 0));
  for (int other = 0; other < grid_.dimensions(); ++other) {
    const std::int64_t period = 2 * std::int64_t{grid_.cells[other]};
    if (low[other] >= 0 && low[other] + (other == axis ? 1 : 0) <= period) continue;
    if (!grid_.is_periodic(other)) return false;
    low[other] = static_cast<int>((low[other] % period + period) % period);
  }
  return !probe_.look(low, axis, 1).is_found();
}

}  // namespace fdtd::mesh
