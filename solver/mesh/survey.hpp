#pragma once

#include <array>
#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd::mesh {

/// Lengths below this share of a cell are rounding errors.
inline constexpr double cell_tolerance = 1e-6;

/// A stretch of one axis, in cells from the sample: within [-0.5, 0.5].
struct Span {
  double lo = 0;
  double hi = 0;
};

/// The mean over a span of 1 - 4 s^2, by which an interface counts for less the farther it is from the sample.
inline double window(Span span) { return 1 - 4 * (span.lo * span.lo + span.lo * span.hi + span.hi * span.hi) / 3; }

/// What kinds of surface pass through a cell, and so where rays must go to measure it.
///
/// Rays are exact along their own axis. Across it the cell is cut into strips with a ray in the middle of each: cut at
/// every face that lies along the grid, which makes those exact too, and finely where surfaces slant or curve.
class Survey {
 public:
  /// Starts on the cell of size `spacing` around `centre`.
  void reset(const Vec3& centre, const Vec3& spacing);
  /// That cell, without the rounding error at its faces.
  const Region& cell() const { return cell_; }

  /// A face perpendicular to `axis`, which may lie outside the cell.
  void add_face(int axis, double coordinate);
  /// A flat surface through `point`, with a normal of length 1.
  void add_plane(const Vec3& point, const Vec3& normal);
  /// A sphere, or a cylinder along `straight_axis`.
  void add_round(const Vec3& centre, double radius, int straight_axis);
  /// Any curved surface within `bounds`: a normal near the cell, of any length, and its least radius of curvature.
  void add_curve(const Vec3& normal, double radius, const Region& bounds, int straight_axis);
  /// The slanted faces between a map's pixels. They meet in every cell, so they get no more rays than one face does.
  void add_grain(const Vec3& normal);

  bool varies_along(int axis) const { return slanted_[axis] || !faces_[axis].empty(); }
  /// How far to trust the volumes that rays along `axis` measure: little if they graze a surface.
  double trust(int axis) const;
  /// Replaces `strips` with a division of `span`.
  void divide(int axis, Span span, std::vector<Span>& strips);

 private:
  void add_slant(const Vec3& normal);
  int strips_per_cell() const;

  Vec3 centre_{};
  Vec3 spacing_{};
  Region cell_;
  std::array<std::vector<double>, 3> faces_;  // in cells from the sample
  std::array<bool, 3> slanted_{};             // whether a slanted or curved surface varies along the axis
  Vec3 least_incidence_{};                    // the least squared component of those surfaces' normals
  bool tightly_curved_ = false;
  bool nearly_along_grid_ = false;  // then a whole row of rays errs the same way
};

}  // namespace fdtd::mesh
