#include "solver/model/convex.hpp"

#include <algorithm>

namespace fdtd {
namespace {

/// Keeps the part of a chord where a t^2 + 2 b t + c <= 0. If that is two rays, `rising` picks the one toward +t.
template <class NormalAt>
void keep_within_quadric(Chord& chord, double a, double b, double c, bool rising, const NormalAt& normal_at) {
  const double discriminant = b * b - a * c;
  if (a == 0) return chord.keep_between(-HUGE_VAL, 0, c, 2 * b, normal_at(b == 0 ? 0 : -c / (2 * b)));
  if (a > 0 && discriminant < 0) return chord.clear();
  const double q = -(b + std::copysign(std::sqrt(std::max(discriminant, 0.0)), b));
  const auto [first, second] = std::minmax({q / a, q == 0 ? 0 : c / q});
  if (a > 0 || rising) chord.start_at(a > 0 ? first : second, normal_at(a > 0 ? first : second));
  if (a > 0 || !rising) chord.end_at(a > 0 ? second : first, normal_at(a > 0 ? second : first));
}

Vec3 point_on(const Line& line, double t) { return vectors::sum(line.point, vectors::scaled(line.direction, t)); }

Vec3 over_radii(const Ellipsoid& ellipsoid, const Vec3& v) {
  return {v[0] / ellipsoid.radii[0], v[1] / ellipsoid.radii[1], v[2] / ellipsoid.radii[2]};
}

// Each of these gives a point of a finite shape that lies farthest in a direction, all in its own axes.
Vec3 farthest_point(const TurnedBox& box, const Vec3& direction) {
  Vec3 point{};
  for (int k = 0; k < 3; ++k) point[k] = (direction[k] > 0 ? box.region.max : box.region.min)[k];
  return point;
}

Vec3 farthest_point(const Ellipsoid& ellipsoid, const Vec3& direction) {
  const auto stretched = [&r = ellipsoid.radii](const Vec3& v) { return Vec3{v[0] * r[0], v[1] * r[1], v[2] * r[2]}; };
  return stretched(vectors::normalized(stretched(direction)));
}

Vec3 farthest_point(const Cone& cone, const Vec3& direction) {
  const Vec3 out = vectors::normalized({direction[0], direction[1], 0});
  const auto on_rim = [&](int end) { return Vec3{out[0] * cone.radii[end], out[1] * cone.radii[end], cone.z[end]}; };
  return on_rim(vectors::dot(on_rim(1), direction) > vectors::dot(on_rim(0), direction) ? 1 : 0);
}

/// The ends of a segment in the shape that spans its bounds along one of the grid's axes.
template <class Convex>
std::pair<Vec3, Vec3> diameter_along(const Convex& shape, int axis) {
  const Vec3 up = direction_to_own(shape.frame, vectors::unit_vector(axis));
  return {to_grid(shape.frame, farthest_point(shape, vectors::scaled(up, -1))),
          to_grid(shape.frame, farthest_point(shape, up))};
}

template <class Convex>
Region finite_bounds(const Convex& shape) {
  Region region;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [lowest, highest] = diameter_along(shape, axis);
    region.min[axis] = lowest[axis];
    region.max[axis] = highest[axis];
  }
  return region;
}

// Either an edge of the region passes through the shape, or the region holds a whole cross-section of it, or all of it.
// Then it meets the diameter across that section.
template <class Convex>
bool finite_shape_meets(const Convex& shape, const Region& region) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int edge : {0, 3, 1, 2}) {
      Vec3 point = region.min;
      if (edge % 2 == 1) point[(axis + 1) % 3] = region.max[(axis + 1) % 3];
      if (edge / 2 == 1) point[(axis + 2) % 3] = region.max[(axis + 2) % 3];
      const Chord chord = chord_along(shape, axis, point);
      if (std::max(chord.in, region.min[axis]) <= std::min(chord.out, region.max[axis])) return true;
    }
  }
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    const auto [from, to] = diameter_along(shape, axis);
    const Chord chord = own_chord(TurnedBox{region}, {from, vectors::difference(to, from)});
    return std::max(chord.in, 0.0) <= std::min(chord.out, 1.0);
  });
}

/// Of an ellipse, a finite ellipsoid whose equator it is.
Ellipsoid with_finite_radii(Ellipsoid ellipsoid) {
  if (std::isinf(ellipsoid.radii[2])) ellipsoid.radii[2] = ellipsoid.radii[0];
  return ellipsoid;
}

}  // namespace

Chord own_chord(const TurnedBox& box, const Line& line) {
  Chord chord;
  for (int k = 0; k < 3; ++k) {
    chord.keep_between(box.region.min[k], box.region.max[k], line.point[k], line.direction[k], vectors::unit_vector(k));
  }
  return chord;
}

Chord own_chord(const Ellipsoid& ellipsoid, const Line& line) {
  using vectors::dot;
  const Vec3 p = over_radii(ellipsoid, line.point);
  const Vec3 d = over_radii(ellipsoid, line.direction);
  Chord chord;
  keep_within_quadric(chord, dot(d, d), dot(p, d), dot(p, p) - 1, true,
                      [&](double t) { return own_normal(ellipsoid, point_on(line, t)); });
  return chord;
}

// x^2 + y^2 <= r(z)^2, of whose two nappes only that with r >= 0 lies between the caps.
Chord own_chord(const Cone& cone, const Line& line) {
  const auto& [p, d] = line;
  const double radius = cone.radius_at(p[2]);
  const double growth = cone.flare() * d[2];
  Chord chord;
  chord.keep_between(cone.z[0], cone.z[1], p[2], d[2], vectors::unit_vector(2));
  keep_within_quadric(chord, d[0] * d[0] + d[1] * d[1] - growth * growth, p[0] * d[0] + p[1] * d[1] - radius * growth,
                      p[0] * p[0] + p[1] * p[1] - radius * radius, growth > 0,
                      [&](double t) { return own_normal(cone, point_on(line, t)); });
  return chord;
}

Vec3 own_normal(const Ellipsoid& ellipsoid, const Vec3& point) {
  return over_radii(ellipsoid, over_radii(ellipsoid, point));
}

Vec3 own_normal(const Cone& cone, const Vec3& point) {
  return {point[0], point[1], -cone.flare() * std::sqrt(point[0] * point[0] + point[1] * point[1])};
}

Region bounds_of(const TurnedBox& box) { return to_grid(box.frame, box.region); }
Region bounds_of(const Cone& cone) { return finite_bounds(cone); }

Region bounds_of(const Ellipsoid& ellipsoid) {
  Region region = finite_bounds(with_finite_radii(ellipsoid));
  if (std::isinf(ellipsoid.radii[2])) region.min[2] = -(region.max[2] = HUGE_VAL);
  return region;
}

bool meets(const TurnedBox& box, const Region& region) {
  const Region near = to_own(box.frame, region);
  if (!regions_meet(box.region, near, 3)) return false;
  if (encloses(box.region, near, 3)) return true;
  TurnedBox finite = box;
  for (int k = 0; k < 3; ++k) {
    const double margin = near.max[k] - near.min[k];
    if (std::isinf(box.region.min[k])) finite.region.min[k] = near.min[k] - margin;
    if (std::isinf(box.region.max[k])) finite.region.max[k] = near.max[k] + margin;
  }
  return finite_shape_meets(finite, region);
}

bool meets(const Ellipsoid& ellipsoid, const Region& region) {
  Region part = region;
  if (std::isinf(ellipsoid.radii[2])) part.min[2] = part.max[2] = ellipsoid.frame.origin[2];
  return finite_shape_meets(with_finite_radii(ellipsoid), part);
}

bool meets(const Cone& cone, const Region& region) { return finite_shape_meets(cone, region); }

}  // namespace fdtd
