#pragma once

#include <algorithm>
#include <cmath>

#include "solver/mesh/rays.hpp"
#include "solver/mesh/sections.hpp"

namespace fdtd::mesh {

/// A triangle of a surface.
struct Facet {
  Triangle corners;
  Vec3 normal;
  Region bounds = no_space;

  explicit Facet(const Triangle& triangle) : corners(triangle), normal(normalized(area_vector(triangle))) {
    for (const Vec3& corner : corners) enclose(bounds, {corner, corner});
  }

  Vec3 edge(int i) const { return difference(corners[(i + 1) % 3], corners[i]); }

  SeenEdge seen_edge(int axis, int i) const {
    const auto across = [axis](const Vec3& point) { return std::array{point[(axis + 1) % 3], point[(axis + 2) % 3]}; };
    return SeenEdge::between(across(corners[i]), across(corners[(i + 1) % 3]));
  }

  /// Whether it meets a region that its bounds meet, by the separating axis theorem.
  bool meets(const Region& region) const {
    const Vec3 centre = middle(region);
    const Vec3 reach = difference(region.max, centre);
    const Triangle near{difference(corners[0], centre), difference(corners[1], centre), difference(corners[2], centre)};
    const auto separates = [&](const Vec3& d) {
      const double radius = dot(reach, {std::abs(d[0]), std::abs(d[1]), std::abs(d[2])});
      const auto [least, most] = std::minmax({dot(d, near[0]), dot(d, near[1]), dot(d, near[2])});
      return least > radius || most < -radius;
    };
    if (separates(normal)) return false;
    for (int i = 0; i < 3; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        if (separates(cross(edge(i), unit_vector(axis)))) return false;
      }
    }
    return true;
  }

  /// Whether it comes within `gap` of another, by the same theorem.
  bool meets(const Facet& other, double gap) const {
    const auto separates = [&](const Vec3& d) {
      const auto shadow = [&](const Triangle& t) { return std::minmax({dot(d, t[0]), dot(d, t[1]), dot(d, t[2])}); };
      const auto [low, high] = shadow(corners);
      const auto [other_low, other_high] = shadow(other.corners);
      return std::max(other_low - high, low - other_high) > gap * length(d);
    };
    if (separates(normal) || separates(other.normal)) return false;
    for (int i = 0; i < 3; ++i) {
      for (const Vec3& side : {other.edge(0), other.edge(1), other.edge(2), normal, other.normal}) {
        if (separates(cross(edge(i), side))) return false;
      }
      if (separates(cross(other.edge(i), normal)) || separates(cross(other.edge(i), other.normal))) return false;
    }
    return true;
  }

  /// Whether the line along `axis` through `point` hits it.
  bool is_hit(int axis, const Vec3& point) const {
    const double u = point[(axis + 1) % 3];
    const double v = point[(axis + 2) % 3];
    bool hit = false;
    for (int i = 0; i < 3; ++i) hit = hit != seen_edge(axis, i).passes_below(u, v);
    return hit;
  }

  /// Where that line hits it.
  double crossing(int axis, Vec3 point) const {
    point[axis] = corners[0][axis];
    if (normal[axis] == 0) return point[axis];
    const double at = point[axis] - dot(normal, difference(point, corners[0])) / normal[axis];
    return std::clamp(at, bounds.min[axis], bounds.max[axis]);
  }
};

}  // namespace fdtd::mesh
