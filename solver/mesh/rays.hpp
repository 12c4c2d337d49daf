#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "solver/mesh/region_tree.hpp"
#include "solver/model/vectors.hpp"

namespace fdtd::mesh {

using namespace vectors;

/// A place where a ray meets a surface.
struct Crossing {
  double at = 0;  // the coordinate along the ray
  Vec3 normal{};  // of length 1 and either sign
  int layer = 0;
  bool is_outline = true;  // else a step of permittivity inside the solid
};

/// A lattice of parallel rays through one cell, and what they meet.
struct Rays {
  int axis = 0;
  Region region;
  std::array<std::vector<double>, 2> across;     // rising coordinates on `across_axis(0)` and `across_axis(1)`
  std::vector<std::vector<Crossing>> crossings;  // by ray, `across[0]` fastest
  int layer = 0;                                 // of the solid being traced

  int across_axis(int which) const { return (axis + 1 + which) % 3; }

  void add(std::size_t ray, double at, const Vec3& normal, bool is_outline = true) {
    if (at < region.max[axis]) crossings[ray].push_back({at, normal, layer, is_outline});
  }

  /// All that the rays pass on their way from minus infinity.
  Region path() const {
    Region path = region;
    path.min[axis] = -infinity;
    return path;
  }

  /// Calls `visit(ray, point on it)` for the rays that pass through `bounds`.
  template <class Visit>
  void for_each(const Region& bounds, Visit&& visit) const {
    const auto first_from = [&](int which, const Vec3& corner) -> std::size_t {
      return std::ranges::lower_bound(across[which], corner[across_axis(which)]) - across[which].begin();
    };
    const std::size_t first = first_from(0, bounds.min);
    const std::size_t last = first_from(0, bounds.max);
    const std::size_t last_row = first_from(1, bounds.max);
    Vec3 point{};
    for (std::size_t row = first_from(1, bounds.min); row < last_row; ++row) {
      point[across_axis(1)] = across[1][row];
      for (std::size_t i = first; i < last; ++i) {
        point[across_axis(0)] = across[0][i];
        visit(row * across[0].size() + i, point);
      }
    }
  }
};

}  // namespace fdtd::mesh
