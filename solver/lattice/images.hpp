#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "solver/model/grid.hpp"

namespace fdtd {

/// The distinct sample that any index of a component repeats, and the sign with which it does.
struct SampleImage {
  Index3 at;
  int sign = 1;
};

FDTD_PORTABLE SampleImage image_of(const Grid& grid, Component c, Index3 at) {
  const Image x = grid.image(c, 0, at.x);
  const Image y = grid.image(c, 1, at.y);
  const Image z = grid.image(c, 2, at.z);
  return {{x.index, y.index, z.index}, x.sign * y.sign * z.sign};
}

/// The fewest boxes that hold every combination of the indices given for each axis.
inline std::vector<Box> boxes_over(std::array<std::vector<int>, 3> indices) {
  std::vector<Box> boxes{Box{}};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<int>& sorted = indices[axis];
    std::sort(sorted.begin(), sorted.end());
    std::vector<Box> extended;
    for (std::size_t first = 0, last = 0; first < sorted.size(); first = ++last) {
      while (last + 1 < sorted.size() && sorted[last + 1] <= sorted[last] + 1) ++last;
      for (Box box : boxes) {
        box.lo[axis] = sorted[first];
        box.hi[axis] = sorted[last] + 1;
        extended.push_back(box);
      }
    }
    boxes = std::move(extended);
  }
  return boxes;
}

}  // namespace fdtd
