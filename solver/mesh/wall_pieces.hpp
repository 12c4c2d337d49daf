#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/model/convex.hpp"
#include "solver/model/outline.hpp"

namespace fdtd::mesh {

/// The points with `normal . point <= offset`, in the grid's axes.
struct HalfSpace {
  Vec3 normal{};  // of length 1
  double offset = 0;

  /// The least and the greatest of `normal . point - offset` in a finite region.
  std::pair<double, double> heights(const Region& region) const;
};

/// A convex piece of the wall of an extruded outline, which goes on beyond the caps.
///
/// An upright wall is a flat piece for each side. A sloping one adds to the upright solid, in the half where that is
/// wider, a wedge astride each side and a pyramid at each corner. In the other half it removes such pieces. That needs
/// no sense of the outline's inside, and sides and tips that vanish need no care.
struct WallPiece {
  enum class Role : std::uint8_t { upright, adds, removes };

  Role role = Role::upright;
  Region footprint;  // in the extrusion's own plane z = 0
  std::array<HalfSpace, 5> bounds{};
  int count = 0;  // of those
  int faces = 0;  // the first so many may be a part of the solid's surface

  std::span<const HalfSpace> half_spaces() const { return std::span(bounds).first(count); }
  /// Errs toward yes.
  bool may_meet(const Region& region) const;
  Chord chord_along(int axis, Vec3 point) const;
};

/// An upright piece for each side, in their order, and then any sloping ones. `encloses` tests a point of the outline's
/// plane, and lengths below `tolerance` are rounding errors.
std::vector<WallPiece> wall_pieces(const std::vector<Segment>& outline, const Extrusion& extrusion,
                                   const std::function<bool(const Vec3&)>& encloses, double tolerance);

}  // namespace fdtd::mesh
