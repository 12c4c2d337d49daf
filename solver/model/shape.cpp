#include "solver/model/shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "solver/core/overloaded.hpp"
#include "solver/model/plane_cuts.hpp"

namespace fdtd {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr Region no_region{{unbounded, unbounded, unbounded}, {-unbounded, -unbounded, -unbounded}};

void extend(Region& region, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::min(region.min[axis], point[axis]);
    region.max[axis] = std::max(region.max[axis], point[axis]);
  }
}

Region around(const Vec3& center, const Vec3& reach) {
  return {{center[0] - reach[0], center[1] - reach[1], center[2] - reach[2]},
          {center[0] + reach[0], center[1] + reach[1], center[2] + reach[2]}};
}

Region bounds_of(const BoxShape& box) { return box.region; }
Region bounds_of(const PermittivityMap& map) { return map.region; }
Region bounds_of(const Ball& ball) { return around(ball.center, {ball.radius, ball.radius, ball.radius}); }

Region bounds_of(const Cylinder& cylinder) {
  Vec3 reach{cylinder.radius, cylinder.radius, cylinder.radius};
  reach[cylinder.axis] = cylinder.height / 2;
  return around(cylinder.center, reach);
}

Region bounds_of(const Polygon& polygon) {
  Region region = no_region;
  for (const auto& [x, y] : polygon.vertices) {
    for (const double z : polygon.z) extend(region, {x, y, z});
  }
  return region;
}

Region bounds_of(const SurfaceMesh& mesh) {
  Region region = no_region;
  for (const Triangle& triangle : *mesh.triangles) {
    for (const Vec3& corner : triangle) extend(region, corner);
  }
  return region;
}

bool regions_meet(const Region& a, const Region& b, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    if (a.max[axis] < b.min[axis] || b.max[axis] < a.min[axis]) return false;
  }
  return true;
}

double distance_to(const Region& region, const Vec3& point, int dimensions, int ignored_axis = -1) {
  double sum = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double gap = std::max({region.min[axis] - point[axis], point[axis] - region.max[axis], 0.0});
    if (axis != ignored_axis) sum += gap * gap;
  }
  return std::sqrt(sum);
}

Vec3 from_to(const Vec3& a, const Vec3& b) { return {b[0] - a[0], b[1] - a[1], b[2] - a[2]}; }
double scalar_product(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vec3 vector_product(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Either an edge passes through the region, or the region lies wholly inside (an odd count of edges to its right).
bool polygon_meets(const Polygon& polygon, const Region& region) {
  bool inside = false;
  for (std::size_t k = 0; k < polygon.vertices.size(); ++k) {
    const auto [ax, ay] = polygon.vertices[k];
    const auto [bx, by] = polygon.vertices[(k + 1) % polygon.vertices.size()];
    const Region edge{{std::min(ax, bx), std::min(ay, by)}, {std::max(ax, bx), std::max(ay, by)}};
    if (regions_meet(edge, region, 2) && plane_cuts(region, {ax, ay, 0}, {by - ay, ax - bx, 0}, 2)) return true;
    const double y = region.min[1];
    if ((ay > y) != (by > y) && ax + (y - ay) / (by - ay) * (bx - ax) > region.min[0]) inside = !inside;
  }
  return inside;
}

// Either a triangle passes through the region, or the region lies wholly inside (the surface fills its whole sky).
bool mesh_meets(const SurfaceMesh& mesh, const Region& region) {
  double solid_angle = 0;
  for (const auto& [p, q, r] : *mesh.triangles) {
    Region patch = no_region;
    for (const Vec3& corner : {p, q, r}) extend(patch, corner);
    if (regions_meet(patch, region, 3) && plane_cuts(region, p, vector_product(from_to(p, q), from_to(p, r)), 3)) {
      return true;
    }
    const Vec3 a = from_to(region.min, p);
    const Vec3 b = from_to(region.min, q);
    const Vec3 c = from_to(region.min, r);
    const double la = std::sqrt(scalar_product(a, a));
    const double lb = std::sqrt(scalar_product(b, b));
    const double lc = std::sqrt(scalar_product(c, c));
    solid_angle += 2 * std::atan2(scalar_product(a, vector_product(b, c)), la * lb * lc + scalar_product(a, b) * lc +
                                                                               scalar_product(b, c) * la +
                                                                               scalar_product(c, a) * lb);
  }
  return std::abs(solid_angle) > 2 * std::numbers::pi;
}

}  // namespace

Region bounds(const Shape& shape, int dimensions) {
  Region region = std::visit([](const auto& form) { return bounds_of(form); }, shape.form);
  for (int axis = dimensions; axis < 3; ++axis) region.min[axis] = region.max[axis] = 0;
  return region;
}

bool intersects(const Shape& shape, const Region& region, int dimensions) {
  if (!regions_meet(bounds(shape, dimensions), region, dimensions)) return false;
  return std::visit(
      Overloaded{
          [&](const Ball& ball) { return distance_to(region, ball.center, dimensions) <= ball.radius; },
          [&](const Cylinder& rod) { return distance_to(region, rod.center, dimensions, rod.axis) <= rod.radius; },
          [&](const Polygon& polygon) { return polygon_meets(polygon, region); },
          [&](const SurfaceMesh& mesh) { return mesh_meets(mesh, region); },
          [](const auto& /*fills_its_bounds*/) { return true; }},
      shape.form);
}

bool encloses(const Region& outer, const Region& inner, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    if (inner.min[axis] < outer.min[axis] || inner.max[axis] > outer.max[axis]) return false;
  }
  return true;
}

}  // namespace fdtd
