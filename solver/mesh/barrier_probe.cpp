#include "solver/mesh/barrier_probe.hpp"

#include <algorithm>
#include <cmath>

#include "solver/mesh/point.hpp"

namespace fdtd::mesh {
namespace {

/// Whether a ray along `axis` leaves through a face nearly parallel to the one by which it came in. The two ends of a
/// chord that grazes a thick body face the same way, but the ray passes them in opposite senses.
bool are_sides_of_a_plate(const Vec3& a, const Vec3& b, int axis) {
  return (a[axis] * b[axis] < 0 ? -dot(a, b) : dot(a, b)) > 0.98;
}

}  // namespace

Vec3 BarrierProbe::point_at(Index3 half_cells) const {
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis) point[axis] = scene_.grid().coordinate_at(axis, half_cells[axis] / 2.0);
  return point;
}

BarrierProbe::Hit BarrierProbe::look(Index3 from, int axis, int steps) {
  const Vec3 start = point_at(from);
  const Vec3 end = point_at(from + along(axis, steps));
  const Region way = scene_.grid().grown(steps > 0 ? Region{start, end} : Region{end, start}, cell_tolerance);
  scene_.find_layers(way, near_);
  visible_.clear();
  const Cover cover = keep_visible(near_, way, visible_);
  if (std::ranges::none_of(visible_, barrier_)) return {};
  if (cover == Cover::full) return {.distance = 0};

  cast(way, axis);
  const double length = end[axis] - start[axis];
  const double slack = scene_.grid().tolerance(axis) / std::abs(length);
  Hit hit;
  rays_.for_each(all_space, [&](std::size_t ray, const Vec3& point) {
    find_stretches(rays_.crossings[ray], point);
    if (steps < 0) std::ranges::reverse(stretches_);
    for (const Stretch& stretch : stretches_) {
      const auto [in, out] = std::minmax({(stretch.low - start[axis]) / length, (stretch.high - start[axis]) / length});
      if (out < -slack || in > 1 + slack) continue;
      hit.distance = std::min(hit.distance, in < slack ? 0 : in);
      const bool is_nearer_start = out < 1 - slack && in < 1 - out + 2 * slack;
      if (is_nearer_start && are_sides_of_a_plate(stretch.low_normal, stretch.high_normal, axis)) hit.is_plate = true;
      break;
    }
  });
  return hit;
}

// A ray passes on each side of the way, a rounding error from it, so that a way along a surface is on that surface.
void BarrierProbe::cast(const Region& way, int axis) {
  const Grid& grid = scene_.grid();
  rays_.axis = axis;
  rays_.region = way;
  for (int which = 0; which < 2; ++which) {
    const int across = rays_.across_axis(which);
    std::vector<double>& sides = rays_.across[which];
    sides.assign(1, way.min[across]);
    if (across >= grid.dimensions()) continue;
    if (way.min[across] < grid.lower(across)) sides.clear();
    if (way.max[across] < grid.upper(across)) sides.push_back(way.max[across]);
  }
  rays_.crossings.resize(4);
  for (std::vector<Crossing>& crossings : rays_.crossings) crossings.clear();
  for (rays_.layer = 0; rays_.layer + 1 < std::ssize(visible_); ++rays_.layer) {
    visible_[rays_.layer]->solid->trace(rays_);
  }
}

bool BarrierProbe::is_inside() const {
  return visible_[std::find(crossed_.begin(), crossed_.end() - 1, 1) - crossed_.begin()]->*barrier_;
}

// Crossings that differ only by rounding are taken together. They are a sheet, or the mouth of a hole cut flush.
void BarrierProbe::find_stretches(std::vector<Crossing>& crossings, Vec3 point) {
  const Grid& grid = scene_.grid();
  const int axis = rays_.axis;
  const auto is_sheet = [&](double at) {
    point[axis] = at;
    const Place place{point, {Span{-0.5, 0.5}, Span{-0.5, 0.5}, Span{-0.5, 0.5}}};
    return at >= rays_.region.min[axis] && is_in_barrier(visible_, {&place, 1}, grid.shortest_cells(), barrier_);
  };

  std::ranges::sort(crossings, {}, &Crossing::at);
  crossed_.assign(visible_.size(), 0);
  bool was_inside = is_inside();
  stretches_.assign(was_inside ? 1 : 0, {});
  for (auto first = crossings.begin(), next = first; first != crossings.end(); first = next) {
    for (; next != crossings.end() && next->at <= first->at + grid.tolerance(axis); ++next) {
      if (next->is_outline) crossed_[next->layer] ^= 1;
    }
    const Crossing& last = next[-1];
    const bool inside = is_inside();
    if (inside && !was_inside) {
      stretches_.push_back({.low = first->at, .low_normal = last.normal});
    } else if (was_inside && !inside) {
      stretches_.back().high = last.at;
      stretches_.back().high_normal = first->normal;
    } else if (!inside && next - first > 1 && is_sheet(first->at)) {
      stretches_.push_back({first->at, last.at, first->normal, last.normal});
    }
    was_inside = inside;
  }
}

}  // namespace fdtd::mesh
