#pragma once

#include <cmath>

#include "solver/model/frame.hpp"

// The convex shapes that lie at any angle to the grid: `TurnedBox`, `Ellipsoid` and `Cone`.
namespace fdtd {

/// The points `point + t direction`.
struct Line {
  Vec3 point;
  Vec3 direction;
};

/// The stretch of a line that lies in a convex shape, and the surface's normals at its ends, of any length and sign.
struct Chord {
  double in = -HUGE_VAL;
  double out = HUGE_VAL;
  Vec3 in_normal{};
  Vec3 out_normal{};

  bool exists() const { return in <= out; }
  void clear() { *this = {HUGE_VAL, -HUGE_VAL}; }
  void start_at(double t, const Vec3& normal) {
    if (t <= in) return;
    in = t;
    in_normal = normal;
  }
  void end_at(double t, const Vec3& normal) {
    if (t >= out) return;
    out = t;
    out_normal = normal;
  }
  /// Keeps the part where `start + t rate` is from `low` to `high`.
  void keep_between(double low, double high, double start, double rate, const Vec3& normal) {
    if (rate == 0 && (start < low || start > high)) clear();
    if (rate == 0) return;
    start_at(((rate > 0 ? low : high) - start) / rate, normal);
    end_at(((rate > 0 ? high : low) - start) / rate, normal);
  }
};

/// The line and the normals are in the shape's own axes.
Chord own_chord(const TurnedBox& box, const Line& line);
Chord own_chord(const Ellipsoid& ellipsoid, const Line& line);
Chord own_chord(const Cone& cone, const Line& line);

/// The normal, in the shape's own axes, of the surface like its curved one that passes through a point.
Vec3 own_normal(const Ellipsoid& ellipsoid, const Vec3& point);
Vec3 own_normal(const Cone& cone, const Vec3& point);

/// The chord along one of the grid's axes through a point, as coordinates on that axis. Its normals are the shape's
/// own.
template <class Convex>
Chord chord_along(const Convex& shape, int axis, Vec3 point) {
  const LocalFrame& frame = shape.frame;
  point[axis] = frame.origin[axis];
  Chord chord = own_chord(shape, {to_own(frame, point), direction_to_own(frame, vectors::unit_vector(axis))});
  chord.in += point[axis];
  chord.out += point[axis];
  return chord;
}

Region bounds_of(const TurnedBox& box);
Region bounds_of(const Ellipsoid& ellipsoid);
Region bounds_of(const Cone& cone);

/// Whether the shape has a point in a finite region. These are exact.
bool meets(const TurnedBox& box, const Region& region);
bool meets(const Ellipsoid& ellipsoid, const Region& region);
bool meets(const Cone& cone, const Region& region);

}  // namespace fdtd
