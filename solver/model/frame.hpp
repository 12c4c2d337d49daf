#pragma once

#include <optional>

#include "solver/model/shape.hpp"
#include "solver/model/vectors.hpp"

namespace fdtd {

/// A finite direction in the grid's axes, from one in the frame's own.
inline Vec3 direction_to_grid(const LocalFrame& frame, const Vec3& own) {
  Vec3 direction{};
  for (int axis = 0; axis < 3; ++axis) {
    direction[axis] = own[0] * frame.axes[0][axis] + own[1] * frame.axes[1][axis] + own[2] * frame.axes[2][axis];
  }
  return direction;
}

inline Vec3 direction_to_own(const LocalFrame& frame, const Vec3& direction) {
  using vectors::dot;
  return {dot(frame.axes[0], direction), dot(frame.axes[1], direction), dot(frame.axes[2], direction)};
}

inline Vec3 to_grid(const LocalFrame& frame, const Vec3& own) {
  return vectors::sum(frame.origin, direction_to_grid(frame, own));
}

inline Vec3 to_own(const LocalFrame& frame, const Vec3& point) {
  return direction_to_own(frame, vectors::difference(point, frame.origin));
}

/// The bounds, in the other axes, of a region that may be infinite.
Region to_grid(const LocalFrame& frame, const Region& own);
Region to_own(const LocalFrame& frame, const Region& region);

/// The frame `inner`, which is given in the axes of `outer`, in those of the grid.
LocalFrame nested(const LocalFrame& outer, const LocalFrame& inner);

/// Turns anticlockwise, as seen from the tip of `axis`, about the line through `center`. Quarter turns are exact.
LocalFrame rotation(const Vec3& axis, double angle, const Vec3& center);

/// A frame whose third axis lies along `direction`.
LocalFrame frame_along(const Vec3& direction, const Vec3& origin);

/// The grid's axis along which a direction lies, either way.
std::optional<int> grid_axis_along(const Vec3& direction);

/// Whether each of its axes lies along one of the grid's.
bool is_along_grid(const LocalFrame& frame);

inline bool is_turned(const LocalFrame& frame) { return frame.axes != LocalFrame{}.axes; }

}  // namespace fdtd
