#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd::mesh {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr Region all_space{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
inline constexpr Region no_space{all_space.max, all_space.min};

/// Whether two regions overlap or touch.
inline bool meet(const Region& a, const Region& b) {
  return a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1] &&
         a.min[2] <= b.max[2] && b.min[2] <= a.max[2];
}

inline Vec3 middle(const Region& region) {
  return {(region.min[0] + region.max[0]) / 2, (region.min[1] + region.max[1]) / 2,
          (region.min[2] + region.max[2]) / 2};
}

/// Each of the three low bits of `corner` picks an end of one axis.
inline Vec3 corner_of(const Region& region, unsigned corner) {
  Vec3 point{};
  for (unsigned axis = 0; axis < 3; ++axis)
    point[axis] = (((corner >> axis) & 1U) != 0 ? region.max : region.min)[axis];
  return point;
}

/// Grows `region` until it holds `other`.
inline void enclose(Region& region, const Region& other) {
  for (int axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::min(region.min[axis], other.min[axis]);
    region.max[axis] = std::max(region.max[axis], other.max[axis]);
  }
}

/// A bounding volume hierarchy: finds the few shapes, edges or triangles near a place among very many.
class RegionTree {
 public:
  explicit RegionTree(const std::vector<Region>& items);  // all finite

  Region bounds() const { return nodes_.empty() ? no_space : nodes_.front().bounds; }

  /// Whether `test(index)` holds for an item that meets `region`. Stops at the first that passes.
  template <class Test>
  bool any(const Region& region, Test&& test) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool near = meet(node.bounds, region);
      if (near && node.size == 1 && test(node.item)) return true;
      i += near ? 1 : node.size;
    }
    return false;
  }

  /// Calls `visit(index)` for each item that meets `region`.
  template <class Visit>
  void for_each(const Region& region, Visit&& visit) const {
    any(region, [&](int item) {
      visit(item);
      return false;
    });
  }

 private:
  struct Node {
    Region bounds;
    int size = 1;  // the nodes of its subtree, which follow it
    int item = 0;  // of a leaf
  };
  using Order = std::vector<int>::iterator;
  void build(const std::vector<Region>& items, Order first, Order last);

  std::vector<Node> nodes_;
};

}  // namespace fdtd::mesh
