#include "io/config/stl/closed_surface.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/core/errors.hpp"

namespace fdtd::config {
namespace {

using StlEdge = std::pair<Vec3, Vec3>;

/// The edges that an odd number of triangles share. A closed surface has none.
std::vector<StlEdge> open_edges(const std::vector<Triangle>& triangles) {
  std::vector<StlEdge> edges;
  edges.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      if (triangle[i] != triangle[(i + 1) % 3]) edges.emplace_back(std::minmax(triangle[i], triangle[(i + 1) % 3]));
    }
  }
  std::ranges::sort(edges);
  std::vector<StlEdge> unpaired;
  for (const StlEdge& edge : edges) {
    if (!unpaired.empty() && unpaired.back() == edge) {
      unpaired.pop_back();
    } else {
      unpaired.push_back(edge);
    }
  }
  return unpaired;
}

/// Makes equal the coordinates that differ only by rounding, such as sin(0) and sin(2 pi) on a sphere's seam.
void weld_vertices(std::vector<Triangle>& triangles) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double*> values;
    for (Triangle& triangle : triangles) {
      for (Vec3& corner : triangle) values.push_back(&corner[axis]);
    }
    std::ranges::sort(values, {}, [](const double* value) { return *value; });
    const double rounding = 3e-7 * std::max(std::abs(*values.front()), std::abs(*values.back()));
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (*values[i] - *values[i - 1] <= rounding) *values[i] = *values[i - 1];
    }
  }
}

}  // namespace

void close_surface(std::vector<Triangle>& triangles) {
  if (open_edges(triangles).empty()) return;
  weld_vertices(triangles);
  const std::vector<StlEdge> open = open_edges(triangles);
  if (open.empty()) return;
  throw InputError(
      fmt::format("the surface is not closed, so it has no inside: {} edges lack a neighbouring "
                  "triangle, such as the one from ({:g}) to ({:g}); fill the holes, or export a solid",
                  open.size(), fmt::join(open.front().first, ", "), fmt::join(open.front().second, ", ")));
}

}  // namespace fdtd::config
