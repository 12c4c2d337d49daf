#include <cmath>

#include "solver/mesh/prism.hpp"
#include "solver/mesh/sections.hpp"
#include "solver/model/outline.hpp"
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

std::vector<Side> sides_of(const std::vector<Segment>& segments) {
  std::vector<Side> sides;
  for (const auto& [from, to] : segments) {
    const auto [x0, y0] = from;
    const auto [x1, y1] = to;
    sides.push_back({{x0, y0, 0}, {x1, y1, 0}, normalized({y1 - y0, x0 - x1, 0})});
  }
  return sides;
}

std::vector<Region> bounds_of(const std::vector<Side>& sides) {
  std::vector<Region> bounds;
  for (const Side& side : sides) enclose(bounds.emplace_back(Region{side.from, side.from}), {side.to, side.to});
  return bounds;
}

// A side is a wall whose ends are upright edges, and rays pass at v = 0.
Sections sections_of(const std::vector<Side>& sides, const Region& bounds, int axis) {
  const int across = 1 - axis;
  double shadow = 0;
  for (const Side& side : sides) shadow += std::abs(side.to[across] - side.from[across]);
  const auto upright = [across](const Vec3& vertex) { return SeenEdge{{vertex[across], -1}, {vertex[across], 1}}; };
  return {axis, shadow / (bounds.max[across] - bounds.min[across]), bounds_of(sides),
          [&](int i) { return std::vector{upright(sides[i].from), upright(sides[i].to)}; }};
}

Region flattened(Region region) {
  region.min[2] = region.max[2] = 0;
  return region;
}

/// A polygon that is infinite along z. A point is inside if a line from afar crosses an odd number of sides to it.
class Outline {
 public:
  explicit Outline(const std::vector<Segment>& segments)
      : sides_(sides_of(segments)),
        tree_(bounds_of(sides_)),
        sections_{sections_of(sides_, bounds(), 0), sections_of(sides_, bounds(), 1)} {}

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
    Region path = flattened(rays.path());
    if (const Section* section = sections_[rays.axis].before(rays.region.min[rays.axis])) {
      path.min[rays.axis] = section->at();
      rays.for_each(within, [&](std::size_t ray, const Vec3& point) {
        if (section->is_hit(point[1 - rays.axis], 0)) rays.add(ray, section->at(), unit_vector(rays.axis));
      });
    }
    tree_.for_each(path, [&](int i) {
      rays.for_each(within, [&](std::size_t ray, const Vec3& point) {
        if (const auto at = sides_[i].crossing(rays.axis, point)) rays.add(ray, *at, sides_[i].normal);
      });
    });
  }

 private:
  bool encloses(const Vec3& point) const {
    const Section* section = sections_[0].before(point[0]);
    bool inside = section != nullptr && section->is_hit(point[1], 0);
    tree_.for_each(flattened({{section ? section->at() : -infinity, point[1], 0}, point}), [&](int i) {
      if (sides_[i].crossing(0, point).value_or(infinity) < point[0]) inside = !inside;
    });
    return inside;
  }

  std::vector<Side> sides_;
  RegionTree tree_;
  std::array<Sections, 2> sections_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const Polygon& polygon, const Grid& grid, Rules rules) {
  const auto [low, high] = grid.dimensions() == 3 ? polygon.z : std::array{-infinity, infinity};
  Outline outline(rules == Rules::current ? outline_of(polygon, grid) : sides_as_drawn(polygon));
  return std::make_unique<Prism<Outline>>(std::move(outline), 2, low, high);
}

}  // namespace fdtd::mesh
