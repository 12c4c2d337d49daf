#include "solver/model/motion.hpp"

#include <algorithm>
#include <cmath>

#include "solver/model/pixels.hpp"

namespace fdtd {
namespace {

using TurnedForm = decltype(Shape::form);

class Turning {
 public:
  Turning(const LocalFrame& motion, const Region& extent, int dimensions)
      : motion_(motion), extent_(extent), dimensions_(dimensions) {}

  TurnedForm operator()(const Ball& ball) const { return Ball{to_grid(motion_, ball.center), ball.radius}; }

  TurnedForm operator()(const BoxShape& box) const {
    TurnedBox turned{box.region};
    if (dimensions_ == 2) turned.region.min[2] = -(turned.region.max[2] = HUGE_VAL);
    return (*this)(turned);
  }

  TurnedForm operator()(TurnedBox box) const {
    box.frame = nested(motion_, box.frame);
    for (int k = 0; k < 3; ++k) cut_off(box.frame, k, box.region.min[k], box.region.max[k]);
    if (!is_along_grid(box.frame)) return box;
    return BoxShape{bounds({box}, dimensions_)};
  }

  TurnedForm operator()(const Cylinder& rod) const {
    const LocalFrame frame = frame_along(vectors::unit_vector(rod.axis), rod.center);
    return (*this)(Cone{{-rod.height / 2, rod.height / 2}, {rod.radius, rod.radius}, frame});
  }

  TurnedForm operator()(Cone cone) const {
    cone.frame = nested(motion_, cone.frame);
    cut_off(cone.frame, 2, cone.z[0], cone.z[1]);
    const std::optional<int> axis = grid_axis_along(cone.frame.axes[2]);
    if (!axis || cone.radii[0] != cone.radii[1]) return cone;
    const double level = std::isinf(cone.z[0]) ? 0 : (cone.z[0] + cone.z[1]) / 2;
    return Cylinder{to_grid(cone.frame, Vec3{0, 0, level}), cone.radii[0], cone.z[1] - cone.z[0], *axis};
  }

  TurnedForm operator()(const Polygon& polygon) const { return (*this)(Extrusion{polygon}); }

  TurnedForm operator()(Extrusion extrusion) const {
    const LocalFrame frame = extrusion.frame = nested(motion_, extrusion.frame);
    Polygon& polygon = extrusion.polygon;
    cut_off(frame, 2, polygon.z[0], polygon.z[1]);
    if (extrusion.sidewall != 0 || grid_axis_along(frame.axes[2]) != 2) return extrusion;
    for (auto& vertex : polygon.vertices) {
      const Vec3 point = to_grid(frame, Vec3{vertex[0], vertex[1], 0});
      vertex = {point[0], point[1]};
    }
    const Region heights = to_grid(frame, Region{{0, 0, polygon.z[0]}, {0, 0, polygon.z[1]}});
    polygon.z = {heights.min[2], heights.max[2]};
    return polygon;
  }

  TurnedForm operator()(const SurfaceMesh& mesh) const {
    auto triangles = std::make_shared<std::vector<Triangle>>(*mesh.triangles);
    for (Triangle& triangle : *triangles) {
      for (Vec3& corner : triangle) corner = to_grid(motion_, corner);
    }
    return SurfaceMesh{std::move(triangles)};
  }

  TurnedForm operator()(const PermittivityMap& map) const { return (*this)(as_placed(map)); }

  TurnedForm operator()(PlacedMap map) const {
    map.frame = nested(motion_, map.frame);
    return map;
  }

  TurnedForm operator()(Ellipsoid ellipsoid) const {
    ellipsoid.frame = nested(motion_, ellipsoid.frame);
    return ellipsoid;
  }

 private:
  /// Makes the ends along one of a frame's axes finite, unless that lies along the grid.
  void cut_off(const LocalFrame& frame, int axis, double& low, double& high) const {
    if (grid_axis_along(frame.axes[axis])) return;
    const Region seen = to_own(frame, extent_);
    const double margin = (seen.max[axis] - seen.min[axis]) / 2;
    if (std::isinf(low)) low = std::min(seen.min[axis], high) - margin;
    if (std::isinf(high)) high = std::max(seen.max[axis], low) + margin;
  }

  const LocalFrame& motion_;
  const Region& extent_;
  int dimensions_;
};

}  // namespace

Shape moved(Shape shape, const LocalFrame& motion, const Region& extent, int dimensions) {
  const bool may_simplify = std::holds_alternative<Cone>(shape.form) || std::holds_alternative<Extrusion>(shape.form);
  if (is_turned(motion) || may_simplify) {
    shape.form = std::visit(Turning(motion, extent, dimensions), shape.form);
    return shape;
  }
  return motion.origin == Vec3{} ? shape : translated(std::move(shape), motion.origin);
}

}  // namespace fdtd
