#pragma once

#include <algorithm>

#include "solver/model/shape.hpp"

namespace fdtd {

/// Whether the plane through `point` meets a region that is finite on the first `axes` axes. The rest are ignored.
inline bool plane_cuts(const Region& region, const Vec3& point, const Vec3& normal, int axes) {
  double lowest = 0;
  double highest = 0;
  for (int axis = 0; axis < axes; ++axis) {
    const double a = normal[axis] * (region.min[axis] - point[axis]);
    const double b = normal[axis] * (region.max[axis] - point[axis]);
    lowest += std::min(a, b);
    highest += std::max(a, b);
  }
  return lowest <= 0 && highest >= 0;
}

}  // namespace fdtd
