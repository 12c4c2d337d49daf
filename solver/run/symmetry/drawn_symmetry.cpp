#include "solver/run/symmetry/drawn_symmetry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string_view>

namespace fdtd {
namespace {

// Hashes a shape and its image, from points that fix the shape in whatever order they come.
class ShapeHasher {
 public:
  ShapeHasher(const Grid& grid, const Shape& shape, int axis)
      : grid_(grid), shape_(shape), axis_(axis), grain_(10 * std::numbers::pi * grid.tolerance(axis)) {}

  std::size_t plain = 0;
  std::size_t mirrored = 0;

  // Each returns whether it knows the kind of shape.
  bool operator()(const auto& /*form*/) { return false; }

  bool operator()(const BoxShape& box) {
    add_corners(shape_.wrap ? box.region : common_part(box.region, grid_.grown(grid_.extent(), 2)), 0);
    return true;
  }

  bool operator()(const Ball& ball) {
    add(ball.center, ball.radius);
    return true;
  }

  bool operator()(const Cylinder& cylinder) {
    add_corners(bounds(shape_, grid_.dimensions()), cylinder.axis * grain_);
    return true;
  }

  bool operator()(const Polygon& polygon) {
    for (std::size_t k = 0; k < polygon.vertices.size(); ++k) {
      const auto [x, y] = polygon.vertices[k];
      const auto [next_x, next_y] = polygon.vertices[(k + 1) % polygon.vertices.size()];
      for (const double z : polygon.z) {
        add({x, y, z}, 0);
        add({(x + next_x) / 2, (y + next_y) / 2, z}, std::hypot(next_x - x, next_y - y));
      }
    }
    return true;
  }

 private:
  // The grain is no round share of a cell, so that a round length does not lie halfway between two.
  std::int64_t in_grains(double length) const { return std::llround(std::clamp(length / grain_, -1e18, 1e18)); }

  void add(const Vec3& point, double length) {
    const auto kind = static_cast<std::int64_t>(2 * shape_.form.index() + (shape_.wrap ? 1 : 0));
    std::array<std::int64_t, 5> mark{0, 0, 0, in_grains(length), kind};
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      mark[axis] = in_grains(point[axis] - (grid_.lower(axis) + grid_.upper(axis)) / 2);
    }
    const std::string_view bytes(reinterpret_cast<const char*>(mark.data()), sizeof mark);
    plain += std::hash<std::string_view>{}(bytes);
    mark[axis_] = -mark[axis_];
    mirrored += std::hash<std::string_view>{}(bytes);
  }

  void add_corners(const Region& region, double length) {
    for_each_sample({{}, {2, 2, 2}}, [&](Index3 corner) {
      Vec3 point{};
      for (int axis = 0; axis < 3; ++axis) point[axis] = corner[axis] == 0 ? region.min[axis] : region.max[axis];
      add(point, length);
    });
  }

  const Grid& grid_;
  const Shape& shape_;
  int axis_;
  double grain_;
};

}  // namespace

// Consecutive shapes of one material may swap places, so each such group has to hold its own images.
bool is_drawn_symmetrically(const Problem& problem, int axis) {
  for (auto shape = problem.geometry.begin(); shape != problem.geometry.end();) {
    std::set<std::size_t> group;
    std::set<std::size_t> images;
    for (const int material = shape->material; shape != problem.geometry.end() && shape->material == material;
         ++shape) {
      ShapeHasher hasher(problem.grid, *shape, axis);
      if (!std::visit(hasher, shape->form)) return false;
      group.insert(hasher.plain);
      images.insert(hasher.mirrored);
    }
    if (group != images) return false;
  }
  return true;
}

}  // namespace fdtd
