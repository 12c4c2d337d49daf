#include <algorithm>
#include <cmath>

#include "solver/mesh/solid.hpp"
#include "solver/model/convex.hpp"
#include "solver/model/plane_cuts.hpp"

namespace fdtd::mesh {
namespace {

/// Calls `visit(point, normal)` if the plane at `level` on one of a frame's axes passes through a region.
template <class Visit>
void visit_if_cutting(const LocalFrame& frame, int axis, double level, const Region& region, const Visit& visit) {
  if (std::isinf(level)) return;
  const Vec3 point = to_grid(frame, scaled(unit_vector(axis), level));
  if (plane_cuts(region, point, frame.axes[axis], 3)) visit(point, frame.axes[axis]);
}

template <class Visit>
void for_each_face(const TurnedBox& box, const Region& region, const Visit& visit) {
  for (int k = 0; k < 3; ++k) {
    for (const double level : {box.region.min[k], box.region.max[k]})
      visit_if_cutting(box.frame, k, level, region, visit);
  }
}

bool varies_along_x(const TurnedBox& box, const Region& region) {
  bool varies = false;
  for_each_face(box, region, [&](const Vec3& /*point*/, const Vec3& normal) { varies = varies || normal[0] != 0; });
  return varies;
}
bool varies_along_x(const auto& /*curved*/, const Region& /*region*/) { return true; }

void describe_surface(const TurnedBox& box, const Region& /*bounds*/, Survey& survey) {
  for_each_face(box, survey.cell(), [&](const Vec3& point, const Vec3& normal) { survey.add_plane(point, normal); });
}

void describe_surface(const Ellipsoid& ellipsoid, const Region& bounds, Survey& survey) {
  const bool is_ellipse = std::isinf(ellipsoid.radii[2]);
  const auto [shortest, longest] = std::ranges::minmax(std::span(ellipsoid.radii).first(is_ellipse ? 2 : 3));
  const Vec3 normal = own_normal(ellipsoid, to_own(ellipsoid.frame, middle(survey.cell())));
  survey.add_curve(direction_to_grid(ellipsoid.frame, normal), shortest * shortest / longest, bounds,
                   is_ellipse ? 2 : -1);
}

void describe_surface(const Cone& cone, const Region& bounds, Survey& survey) {
  const auto add_cap = [&](const Vec3& point, const Vec3& normal) { survey.add_plane(point, normal); };
  for (const double level : cone.z) visit_if_cutting(cone.frame, 2, level, survey.cell(), add_cap);
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto [x, y, z] = to_own(cone.frame, corner_of(survey.cell(), corner));
    if (std::sqrt(x * x + y * y) < cone.radius_at(z)) continue;
    const Vec3 centre = to_own(cone.frame, middle(survey.cell()));
    return survey.add_curve(direction_to_grid(cone.frame, own_normal(cone, centre)), cone.radius_at(centre[2]), bounds,
                            -1);
  }
}

template <class Convex>
class ConvexSolid : public Solid {
 public:
  explicit ConvexSolid(const Convex& shape) : shape_(shape), bounds_(bounds_of(shape)) {}

  Region bounds() const override { return bounds_; }

  bool contains(const Vec3& point) const override {
    const Chord chord = chord_along(shape_, 0, point);
    return chord.in <= point[0] && point[0] <= chord.out;
  }

  Cover cover(const Region& region) const override {
    if (!meet(bounds_, region)) return Cover::none;
    const auto holds_edge = [&](unsigned corner) {
      const Chord chord = chord_along(shape_, 0, corner_of(region, corner));
      return chord.in < region.min[0] && region.max[0] < chord.out;
    };
    if (std::ranges::all_of(std::array{0U, 6U, 2U, 4U}, holds_edge)) return Cover::full;
    if (!meets(shape_, region)) return Cover::none;
    return varies_along_x(shape_, region) ? Cover::partial : Cover::layered;
  }

  void describe(Survey& survey) const override { describe_surface(shape_, bounds_, survey); }

  void trace(Rays& rays) const override {
    rays.for_each(bounds_, [&](std::size_t ray, const Vec3& point) {
      const Chord chord = chord_along(shape_, rays.axis, point);
      if (!chord.exists()) return;
      rays.add(ray, chord.in, normalized(direction_to_grid(shape_.frame, chord.in_normal)));
      rays.add(ray, chord.out, normalized(direction_to_grid(shape_.frame, chord.out_normal)));
    });
  }

 private:
  Convex shape_;
  Region bounds_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const TurnedBox& box, const Grid& /*grid*/) {
  return std::make_unique<ConvexSolid<TurnedBox>>(box);
}

std::unique_ptr<Solid> make_solid(const Ellipsoid& ellipsoid, const Grid& /*grid*/) {
  return std::make_unique<ConvexSolid<Ellipsoid>>(ellipsoid);
}

std::unique_ptr<Solid> make_solid(const Cone& cone, const Grid& /*grid*/) {
  return std::make_unique<ConvexSolid<Cone>>(cone);
}

}  // namespace fdtd::mesh
