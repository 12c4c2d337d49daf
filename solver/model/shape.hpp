#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "solver/core/box.hpp"
#include "solver/model/sampled_array.hpp"

namespace fdtd {

/// An axis-aligned part of space, in metres. Both ends are 0 on an axis that the model lacks.
struct Region {
  Vec3 min{};
  Vec3 max{};
};

/// Its faces may lie at infinity.
struct BoxShape {
  Region region;
};

/// A circle in 2D, a sphere in 3D.
struct Ball {
  Vec3 center{};
  double radius = 0;
};

struct Cylinder {
  Vec3 center{};
  double radius = 0;
  double height = 0;  // may be infinite
  int axis = 2;
};

/// A polygon in the xy plane, which 3D extrudes from z[0] to z[1].
struct Polygon {
  std::vector<std::array<double, 2>> vertices;
  std::array<double, 2> z{};
};

using Triangle = std::array<Vec3, 3>;

/// The inside of a closed surface of one or more bodies, already scaled and moved.
struct SurfaceMesh {
  std::shared_ptr<const std::vector<Triangle>> triangles;
};

/// Relative permittivities that fill a finite region as equal pixels. They replace the shape's material's `epsilon`.
struct PermittivityMap {
  Region region;
  SampledArray epsilon;
};

struct Shape {
  std::variant<BoxShape, Ball, Cylinder, Polygon, SurfaceMesh, PermittivityMap> form;
  int material = 0;   // an index into Problem::materials
  bool wrap = false;  // whether it continues through periodic seams
};

/// The smallest region that holds the shape, on the first `dimensions` axes. It may be infinite.
Region bounds(const Shape& shape, int dimensions);

/// Whether the shape, with its surface, has a point in a finite region. Of a mesh, only each triangle's bounds and
/// plane are tested, so the answer errs toward yes.
bool intersects(const Shape& shape, const Region& region, int dimensions);

Shape translated(Shape shape, const Vec3& shift);

/// Whether all of its cross-sections along an axis are the same.
bool is_straight_along(const Shape& shape, int axis);

/// The normal, by the right-hand rule, times the area.
Vec3 area_vector(const Triangle& triangle);

/// What a closed surface holds: negative if it faces inward, and nothing if its facets disagree on which side is out.
std::optional<double> signed_volume(const std::vector<Triangle>& triangles);

/// Whether two regions overlap or touch, on the first `dimensions` axes.
bool regions_meet(const Region& a, const Region& b, int dimensions);

/// The overlap of two regions that meet.
Region common_part(Region a, const Region& b);

/// Whether `inner` lies within `outer`, on the first `dimensions` axes.
bool encloses(const Region& outer, const Region& inner, int dimensions);

}  // namespace fdtd
