#include "solver/model/flat_faces.hpp"

#include <cmath>

namespace fdtd {

std::vector<double> flat_faces(const Shape& shape, int axis, int dimensions) {
  const Region whole = bounds(shape, dimensions);
  if (whole.min[axis] == whole.max[axis] || is_straight_along(shape, axis)) return {whole.min[axis], whole.max[axis]};

  // What leans by rounding alone is flat.
  const auto is_level = [&](double a, double b) {
    return std::abs(a - b) <= 1e-9 * (whole.max[axis] - whole.min[axis]);
  };
  std::vector<double> faces;
  if (const auto* polygon = std::get_if<Polygon>(&shape.form); polygon && !polygon->vertices.empty()) {
    auto from = polygon->vertices.back();
    for (const auto& to : polygon->vertices) {
      if (from != to && is_level(from[axis], to[axis])) faces.push_back(to[axis]);
      from = to;
    }
  } else if (const auto* mesh = std::get_if<SurfaceMesh>(&shape.form)) {
    for (const auto& [a, b, c] : *mesh->triangles) {
      if (is_level(a[axis], b[axis]) && is_level(a[axis], c[axis])) faces.push_back(a[axis]);
    }
  }
  return faces;
}

}  // namespace fdtd
