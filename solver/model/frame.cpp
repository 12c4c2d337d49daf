#include "solver/model/frame.hpp"

#include <algorithm>
#include <cmath>

namespace fdtd {
namespace {

/// The least and the greatest of `direction . point` over a region.
std::pair<double, double> range_along(const Vec3& direction, const Region& region) {
  double least = 0;
  double greatest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;  // and the region may be infinite
    const double a = direction[axis] * region.min[axis];
    const double b = direction[axis] * region.max[axis];
    least += std::min(a, b);
    greatest += std::max(a, b);
  }
  return {least, greatest};
}

/// A direction of length 1, which lies along the grid if only rounding kept it from that.
Vec3 without_rounding(Vec3 direction) {
  for (double& part : direction) part = std::abs(part) < 1e-12 ? 0 : part;
  return vectors::normalized(direction);
}

}  // namespace

Region to_grid(const LocalFrame& frame, const Region& own) {
  Region region;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, greatest] = range_along(direction_to_own(frame, vectors::unit_vector(axis)), own);
    region.min[axis] = frame.origin[axis] + least;
    region.max[axis] = frame.origin[axis] + greatest;
  }
  return region;
}

Region to_own(const LocalFrame& frame, const Region& region) {
  const Region shifted{vectors::difference(region.min, frame.origin), vectors::difference(region.max, frame.origin)};
  Region own;
  for (int axis = 0; axis < 3; ++axis) std::tie(own.min[axis], own.max[axis]) = range_along(frame.axes[axis], shifted);
  return own;
}

LocalFrame nested(const LocalFrame& outer, const LocalFrame& inner) {
  LocalFrame frame{.origin = to_grid(outer, inner.origin)};
  for (int k = 0; k < 3; ++k) frame.axes[k] = without_rounding(direction_to_grid(outer, inner.axes[k]));
  return frame;
}

// Rodrigues: v' = v cos + (n x v) sin + n (n . v) (1 - cos).
LocalFrame rotation(const Vec3& axis, double angle, const Vec3& center) {
  using namespace vectors;
  const Vec3 n = normalized(axis);
  LocalFrame frame;
  for (Vec3& v : frame.axes) {
    const Vec3 across = sum(scaled(v, std::cos(angle)), scaled(cross(n, v), std::sin(angle)));
    v = without_rounding(sum(across, scaled(n, dot(n, v) * (1 - std::cos(angle)))));
  }
  frame.origin = difference(center, direction_to_grid(frame, center));
  return frame;
}

LocalFrame frame_along(const Vec3& direction, const Vec3& origin) {
  using namespace vectors;
  const Vec3 third = without_rounding(normalized(direction));
  const int farthest = std::ranges::min({0, 1, 2}, {}, [&](int axis) { return std::abs(third[axis]); });
  const Vec3 first = normalized(cross(unit_vector(farthest), third));
  return {{first, cross(third, first), third}, origin};
}

std::optional<int> grid_axis_along(const Vec3& direction) {
  if (std::ranges::count(direction, 0.0) != 2) return std::nullopt;
  return direction[0] != 0 ? 0 : direction[1] != 0 ? 1 : 2;
}

bool is_along_grid(const LocalFrame& frame) {
  return std::ranges::all_of(frame.axes, [](const Vec3& axis) { return grid_axis_along(axis).has_value(); });
}

}  // namespace fdtd
