#include "solver/mesh/wall_pieces.hpp"

#include <algorithm>
#include <cmath>

#include "solver/mesh/rays.hpp"
#include "solver/model/sidewall.hpp"

namespace fdtd::mesh {
namespace {

class WallBuilder {
 public:
  WallBuilder(const Extrusion& extrusion, double overlap)
      : frame_(extrusion.frame),
        slope_(std::tan(extrusion.sidewall)),
        middle_(slope_ == 0 ? 0 : (extrusion.polygon.z[0] + extrusion.polygon.z[1]) / 2),
        reach_(std::abs(growth_at(extrusion, extrusion.polygon.z[0]))),
        overlap_(overlap) {}

  WallPiece along(const Segment& side, WallPiece::Role role) const {
    const Vec3 from{side.from[0], side.from[1], 0};
    const Vec3 to{side.to[0], side.to[1], 0};
    const Vec3 ahead = normalized(difference(to, from));
    const bool is_upright = role == WallPiece::Role::upright;
    WallPiece piece{.role = role, .footprint = no_space, .faces = is_upright ? (slope_ == 0 ? 1 : 0) : 2};
    for (const double sign : {1.0, -1.0}) {
      const Vec3 normal{sign * ahead[1], -sign * ahead[0], 0};
      bound(piece, from, normal, 1);
      for (const Vec3& end : {from, to}) reach(piece, end, is_upright ? Vec3{} : normal);
    }
    bound(piece, sum(to, scaled(ahead, overlap_)), ahead, 0);
    bound(piece, difference(from, scaled(ahead, overlap_)), scaled(ahead, -1), 0);
    return piece;
  }

  WallPiece at(const Mitre& mitre, WallPiece::Role role) const {
    WallPiece piece{.role = role, .footprint = {mitre.vertex, mitre.vertex}};
    for (int k = 0; k < 2; ++k) {
      bound(piece, mitre.vertex, mitre.normals[k], 1);
      reach(piece, mitre.vertex, mitre.normals[k]);
      reach(piece, mitre.vertex, mitre.tips[k]);
    }
    if (dot(mitre.normals[0], mitre.bisector) * mitre_limit < 1)
      bound(piece, mitre.vertex, mitre.bisector, mitre_limit);
    piece.faces = piece.count;
    for (const Vec3& side : mitre.sides) bound(piece, mitre.vertex, side, 0);
    return piece;
  }

 private:
  /// Adds the plane that passes through `point` at half height, and moves `pace` times as far as the sides do.
  void bound(WallPiece& piece, Vec3 point, Vec3 normal, double pace) const {
    const double sign = piece.role == WallPiece::Role::adds ? 1 : piece.role == WallPiece::Role::removes ? -1 : 0;
    normal[2] = sign * pace * slope_;
    point[2] = middle_;
    const Vec3 facing = normalized(direction_to_grid(frame_, normal));
    piece.bounds[piece.count++] = {facing, dot(facing, to_grid(frame_, point))};
  }

  void reach(WallPiece& piece, const Vec3& from, const Vec3& way) const {
    const Vec3 point = sum(from, scaled(way, reach_));
    enclose(piece.footprint, {point, point});
  }

  const LocalFrame& frame_;
  double slope_;
  double middle_;
  double reach_;    // how far the sides have moved at the caps
  double overlap_;  // of neighbouring pieces, so that no ray slips between them
};

}  // namespace

std::pair<double, double> HalfSpace::heights(const Region& region) const {
  double least = -offset;
  double greatest = -offset;
  for (int axis = 0; axis < 3; ++axis) {
    least += normal[axis] * (normal[axis] > 0 ? region.min : region.max)[axis];
    greatest += normal[axis] * (normal[axis] > 0 ? region.max : region.min)[axis];
  }
  return {least, greatest};
}

bool WallPiece::may_meet(const Region& region) const {
  return std::ranges::all_of(half_spaces(), [&](const HalfSpace& half) { return half.heights(region).first <= 0; });
}

Chord WallPiece::chord_along(int axis, Vec3 point) const {
  point[axis] = 0;
  Chord chord;
  for (const auto& [normal, offset] : half_spaces()) {
    chord.keep_between(-infinity, offset, dot(normal, point), normal[axis], normal);
  }
  return chord;
}

std::vector<WallPiece> wall_pieces(const std::vector<Segment>& outline, const Extrusion& extrusion,
                                   const std::function<bool(const Vec3&)>& encloses, double tolerance) {
  using enum WallPiece::Role;
  const WallBuilder builder(extrusion, tolerance / 100);
  std::vector<WallPiece> pieces;
  for (const WallPiece::Role role : {upright, adds, removes}) {
    for (const Segment& side : outline) pieces.push_back(builder.along(side, role));
    if (extrusion.sidewall == 0) return pieces;
  }
  for (const Mitre& mitre : mitres_of(outline)) {
    const bool is_reflex = encloses(sum(mitre.vertex, scaled(mitre.bisector, 100 * tolerance)));
    pieces.push_back(builder.at(mitre, is_reflex ? removes : adds));
  }
  return pieces;
}

}  // namespace fdtd::mesh
