#include <algorithm>
#include <cmath>

#include "solver/mesh/prism.hpp"

namespace fdtd::mesh {
namespace {

constexpr int no_axis = -1;

/// The points within `radius` of a centre, or of the line through it along `straight_axis`.
struct Round {
  Vec3 centre;
  double radius;
  int straight_axis;

  Region bounds() const {
    Region region = all_space;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == straight_axis) continue;
      region.min[axis] = centre[axis] - radius;
      region.max[axis] = centre[axis] + radius;
    }
    return region;
  }

  Cover cover(const Region& region) const {
    Vec3 nearest{};
    Vec3 farthest{};
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == straight_axis) continue;
      nearest[axis] = std::max({region.min[axis] - centre[axis], centre[axis] - region.max[axis], 0.0});
      farthest[axis] = std::max(centre[axis] - region.min[axis], region.max[axis] - centre[axis]);
    }
    if (dot(nearest, nearest) > radius * radius) return Cover::none;
    if (dot(farthest, farthest) < radius * radius) return Cover::full;
    return straight_axis == 0 ? Cover::layered : Cover::partial;
  }

  void describe(Survey& survey) const {
    if (cover(survey.cell()) > Cover::full) survey.add_round(centre, radius, straight_axis);
  }

  void trace(Rays& rays, const Region& within) const {
    rays.for_each(within, [&](std::size_t ray, const Vec3& point) {
      Vec3 normal{};
      for (int axis = 0; axis < 3; ++axis) {
        if (axis != straight_axis && axis != rays.axis) normal[axis] = (point[axis] - centre[axis]) / radius;
      }
      const double miss = dot(normal, normal);
      if (miss >= 1) return;
      const double half_chord = std::sqrt(1 - miss);
      for (const double side : {-half_chord, half_chord}) {
        normal[rays.axis] = side;
        rays.add(ray, centre[rays.axis] + side * radius, normal);
      }
    });
  }
};

class Sphere : public Solid {
 public:
  explicit Sphere(const Ball& ball) : round_{ball.center, ball.radius, no_axis} {}

  Region bounds() const override { return round_.bounds(); }
  Cover cover(const Region& region) const override { return round_.cover(region); }
  void describe(Survey& survey) const override { round_.describe(survey); }
  void trace(Rays& rays) const override { round_.trace(rays, bounds()); }

 private:
  Round round_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const Cylinder& cylinder, const Grid& /*grid*/) {
  const double level = cylinder.center[cylinder.axis];
  return std::make_unique<Prism<Round>>(Round{cylinder.center, cylinder.radius, cylinder.axis}, cylinder.axis,
                                        level - cylinder.height / 2, level + cylinder.height / 2);
}

std::unique_ptr<Solid> make_solid(const Ball& ball, const Grid& grid) {
  if (grid.dimensions() == 3) return std::make_unique<Sphere>(ball);
  if (grid.dimensions() == 2) return make_solid(Cylinder{ball.center, ball.radius, infinity, 2}, grid);
  return make_solid(BoxShape{Round{ball.center, ball.radius, no_axis}.bounds()}, grid);
}

}  // namespace fdtd::mesh
