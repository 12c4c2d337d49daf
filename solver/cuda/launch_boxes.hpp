#pragma once

#include <vector>

#include "solver/plan/initial.hpp"
#include "solver/plan/layout.hpp"

namespace fdtd {

/// CUDA allows 65535 blocks along y and z, and 65000 rows in a 2D texture, which also holds a few rows around its box.
inline constexpr int most_rows_per_launch = 64000;
/// A 1D texture holds 2^27 texels, again with a margin.
inline constexpr std::int64_t most_samples_per_launch = 1 << 26;

/// Cuts the samples that one step updates into boxes that one launch can take. Most grids make a single box.
inline std::vector<Box> launch_boxes(const Layout& layout) {
  constexpr int rows = most_rows_per_launch;
  std::vector<Box> boxes;
  for (const Box& slice : slices(layout.stored, most_samples_per_launch)) {  // each is one stretch of memory
    const Box box = intersection(slice, layout.reach(1));
    if (box.empty()) continue;
    for (int z = box.lo.z; z < box.hi.z; z += rows) {
      for (int y = box.lo.y; y < box.hi.y; y += rows) {
        boxes.push_back(intersection(box, {{box.lo.x, y, z}, {box.hi.x, y + rows, z + rows}}));
      }
    }
  }
  return boxes;
}

}  // namespace fdtd
