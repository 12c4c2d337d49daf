#include <cmath>

#include "solver/mesh/prism.hpp"
#include "solver/model/plane_cuts.hpp"

namespace fdtd::mesh {
namespace {

/// A side of a polygon, in the plane z = 0.
struct Side {
  Vec3 from;
  Vec3 to;
  Vec3 normal;

  /// Whether it meets a region that its bounds meet.
  bool meets(const Region& region) const { return plane_cuts(region, from, normal, 2); }

  /// Where it crosses the line along `axis` through `point`. Only its lower end counts, so a vertex counts once.
  std::optional<double> crossing(int axis, const Vec3& point) const {
    const int other = 1 - axis;
    if ((from[other] <= point[other]) == (to[other] <= point[other])) return std::nullopt;
    return from[axis] + (point[other] - from[other]) / (to[other] - from[other]) * (to[axis] - from[axis]);
  }
};

std::vector<Side> sides_of(const Polygon& polygon) {
  std::vector<Side> sides;
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    const auto& [x0, y0] = polygon.vertices[i];
    const auto& [x1, y1] = polygon.vertices[(i + 1) % polygon.vertices.size()];
    sides.push_back({{x0, y0, 0}, {x1, y1, 0}, normalized({y1 - y0, x0 - x1, 0})});
  }
  return sides;
}

RegionTree tree_of(const std::vector<Side>& sides) {
  std::vector<Region> bounds;
  for (const Side& side : sides) enclose(bounds.emplace_back(Region{side.from, side.from}), {side.to, side.to});
  return RegionTree(bounds);
}

Region flattened(Region region) {
  region.min[2] = region.max[2] = 0;
  return region;
}

/// A polygon that is infinite along z. A point is inside if a line from afar crosses an odd number of sides to it.
class Outline {
 public:
  explicit Outline(const Polygon& polygon) : sides_(sides_of(polygon)), tree_(tree_of(sides_)) {}

  Region bounds() const { return tree_.bounds(); }

  Cover cover(const Region& region) const {
    bool touched = false;
    const bool varies_along_x = tree_.any(flattened(region), [&](int i) {
      if (!sides_[i].meets(region)) return false;
      touched = true;
      return sides_[i].normal[0] != 0;
    });
    if (touched) return varies_along_x ? Cover::partial : Cover::layered;
    return encloses(middle(region)) ? Cover::full : Cover::none;
  }

  void describe(Survey& survey) const {
    tree_.for_each(flattened(survey.cell()), [&](int i) {
      if (sides_[i].meets(survey.cell())) survey.add_plane(sides_[i].from, sides_[i].normal);
    });
  }

  void trace(Rays& rays, const Region& within) const {
    tree_.for_each(flattened(rays.path()), [&](int i) {
      rays.for_each(within, [&](std::size_t ray, const Vec3& point) {
        if (const auto at = sides_[i].crossing(rays.axis, point)) rays.add(ray, *at, sides_[i].normal);
      });
    });
  }

 private:
  bool encloses(const Vec3& point) const {
    bool inside = false;
    tree_.for_each(flattened({{-infinity, point[1], 0}, point}), [&](int i) {
      if (sides_[i].crossing(0, point).value_or(infinity) < point[0]) inside = !inside;
    });
    return inside;
  }

  std::vector<Side> sides_;
  RegionTree tree_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const Polygon& polygon, const Grid& grid) {
  const auto [low, high] = grid.dimensions() == 3 ? polygon.z : std::array{-infinity, infinity};
  return std::make_unique<Prism<Outline>>(Outline(polygon), 2, low, high);
}

}  // namespace fdtd::mesh
