#include <algorithm>
#include <cmath>

#include "solver/mesh/solid.hpp"

namespace fdtd::mesh {
namespace {

Vec3 difference(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

struct Facet {
  Triangle corners;
  Vec3 normal;
  Region bounds = no_space;

  explicit Facet(const Triangle& triangle)
      : corners(triangle),
        normal(normalized(cross(difference(triangle[1], triangle[0]), difference(triangle[2], triangle[0])))) {
    for (const Vec3& corner : corners) enclose(bounds, {corner, corner});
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
      const Vec3 edge = difference(corners[(i + 1) % 3], corners[i]);
      for (int axis = 0; axis < 3; ++axis) {
        if (separates(cross(edge, unit_vector(axis)))) return false;
      }
    }
    return true;
  }

  /// Whether the line along `axis` through `point` hits it. The facets that share an edge do the same arithmetic on
  /// it, so no line slips between them or hits both.
  bool is_hit(int axis, const Vec3& point) const {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    bool hit = false;
    for (int i = 0; i < 3; ++i) {
      const Vec3* a = &corners[i];
      const Vec3* b = &corners[(i + 1) % 3];
      if ((*a)[v] > (*b)[v]) std::swap(a, b);
      if (point[v] < (*a)[v] || point[v] >= (*b)[v]) continue;
      const double edge_u = std::lerp((*a)[u], (*b)[u], (point[v] - (*a)[v]) / ((*b)[v] - (*a)[v]));
      if (edge_u <= point[u]) hit = !hit;
    }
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

RegionTree tree_of(const std::vector<Facet>& facets) {
  std::vector<Region> bounds(facets.size());
  std::ranges::transform(facets, bounds.begin(), &Facet::bounds);
  return RegionTree(bounds);
}

/// A point is inside if a line from afar crosses an odd number of facets to it, whichever way they face.
class SurfaceSolid : public Solid {
 public:
  explicit SurfaceSolid(const std::vector<Triangle>& triangles)
      : facets_(triangles.begin(), triangles.end()), tree_(tree_of(facets_)) {}

  Region bounds() const override { return tree_.bounds(); }

  Cover cover(const Region& region) const override {
    if (!meet(bounds(), region)) return Cover::none;
    if (tree_.any(region, [&](int i) { return facets_[i].meets(region); })) return Cover::partial;
    return encloses(middle(region)) ? Cover::full : Cover::none;
  }

  void describe(Survey& survey) const override {
    tree_.for_each(survey.cell(), [&](int i) {
      if (facets_[i].meets(survey.cell())) survey.add_plane(facets_[i].corners[0], facets_[i].normal);
    });
  }

  void trace(Rays& rays) const override {
    tree_.for_each(rays.path(), [&](int i) {
      const Facet& facet = facets_[i];
      rays.for_each(facet.bounds, [&](std::size_t ray, const Vec3& point) {
        if (facet.is_hit(rays.axis, point)) rays.add(ray, facet.crossing(rays.axis, point), facet.normal);
      });
    });
  }

 private:
  bool encloses(const Vec3& point) const {
    bool inside = false;
    tree_.for_each({{-infinity, point[1], point[2]}, point}, [&](int i) {
      if (facets_[i].is_hit(0, point) && facets_[i].crossing(0, point) < point[0]) inside = !inside;
    });
    return inside;
  }

  std::vector<Facet> facets_;
  RegionTree tree_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const SurfaceMesh& surface, const Grid& /*grid*/) {
  return std::make_unique<SurfaceSolid>(*surface.triangles);
}

}  // namespace fdtd::mesh
