#pragma once

#include <array>
#include <vector>

#include "solver/model/outline.hpp"

// A sloping outline moves each side along its normal, by a distance that is linear in the height. Two sides that part
// at a corner are lengthened until they meet again.
namespace fdtd {

/// A sharper corner than 29 degrees is cut off square, at this many times the distance by which the sides move.
inline constexpr double mitre_limit = 4;

/// What the outer side of a corner gains when the sides move by a distance of 1. All are vectors in the xy plane.
struct Mitre {
  Vec3 vertex;
  std::array<Vec3, 2> sides;    // of length 1, away from the vertex
  std::array<Vec3, 2> normals;  // of those, toward the mitre
  Vec3 bisector;                // of length 1, from the vertex into the mitre
  std::array<Vec3, 2> tips;     // from the vertex; they differ only if the mitre is cut off
};

/// The mitre at `vertex` between the sides that lead to two other points; nothing if they run straight on.
std::optional<Mitre> mitre_at(const std::array<double, 2>& vertex, const std::array<double, 2>& before,
                              const std::array<double, 2>& after);

/// The mitres of a closed outline of any number of loops, whose sides may come in any order and direction.
std::vector<Mitre> mitres_of(const std::vector<Segment>& outline);

/// How far outward the sides have moved at a height.
double growth_at(const Extrusion& extrusion, double height);

}  // namespace fdtd
