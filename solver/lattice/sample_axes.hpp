#pragma once

#include <optional>
#include <vector>

#include "solver/core/sample_axis.hpp"
#include "solver/model/grid.hpp"

namespace fdtd {

/// The model's axes of an array whose values lie `stride` cells apart, from the position `start`.
/// They keep a reference to the grid.
inline std::vector<SampleAxis> sample_axes(const Grid& grid, const Vec3& start, Index3 shape, Index3 stride) {
  std::vector<SampleAxis> axes;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const auto position = [first = start[axis], step = stride[axis]](std::int64_t i) {
      return first + static_cast<double>(i * step);
    };
    const auto cell = grid.equal_cell(axis, position(0), position(shape[axis] - 1));
    axes.push_back({shape[axis],
                    [&grid, axis, position](std::int64_t i) { return grid.coordinate_at(axis, position(i)); },
                    cell ? std::optional(*cell * stride[axis]) : std::nullopt});
  }
  return axes;
}

/// The same for every `stride`-th sample of `c` in a box.
inline std::vector<SampleAxis> sample_axes(const Grid& grid, Component c, const Box& box, Index3 stride = {1, 1, 1}) {
  Vec3 start{};
  Index3 shape;
  for (int axis = 0; axis < 3; ++axis) {
    start[axis] = box.lo[axis] + grid.shift(c, axis);
    shape[axis] = ceil_div(box.shape()[axis], stride[axis]);
  }
  return sample_axes(grid, start, shape, stride);
}

/// What describes axes whose values are all evenly spaced.
struct EvenAxes {
  std::vector<double> origin;
  std::vector<double> spacing;
};

inline std::optional<EvenAxes> as_even(const std::vector<SampleAxis>& axes) {
  EvenAxes even;
  for (const SampleAxis& axis : axes) {
    if (!axis.spacing) return std::nullopt;
    even.origin.push_back(axis.coordinate(0));
    even.spacing.push_back(*axis.spacing);
  }
  return even;
}

}  // namespace fdtd
