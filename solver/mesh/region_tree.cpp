#include "solver/mesh/region_tree.hpp"

#include <numeric>

namespace fdtd::mesh {

RegionTree::RegionTree(const std::vector<Region>& items) {
  std::vector<int> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  nodes_.reserve(2 * items.size());
  if (!items.empty()) build(items, order.begin(), order.end());
}

// Halves the items along the axis on which their centres spread most.
void RegionTree::build(const std::vector<Region>& items, Order first, Order last) {
  Region bounds = no_space;
  Region centres = no_space;
  for (auto item = first; item != last; ++item) {
    const Vec3 centre = middle(items[*item]);
    enclose(bounds, items[*item]);
    enclose(centres, {centre, centre});
  }
  const int count = static_cast<int>(last - first);
  nodes_.push_back({bounds, 2 * count - 1, *first});
  if (count == 1) return;

  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int a) { return centres.max[a] - centres.min[a]; });
  const auto position = [&](int item) { return items[item].min[axis] + items[item].max[axis]; };
  const auto half = first + count / 2;
  std::nth_element(first, half, last, [&](int a, int b) { return position(a) < position(b); });
  build(items, first, half);
  build(items, half, last);
}

}  // namespace fdtd::mesh
