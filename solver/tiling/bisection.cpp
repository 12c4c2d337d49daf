#include "solver/tiling/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fdtd {
namespace {

class Bisector {
 public:
  Bisector(const Grid& grid, int pack, double layer_weight) : grid_(grid), pack_(pack), layer_weight_(layer_weight) {}

  std::vector<Box> divide(const Box& region, int parts) const {
    std::vector<Box> boxes;
    std::vector<Portion> waiting{{region, parts}};
    while (!waiting.empty()) {
      const Portion whole = waiting.back();
      waiting.pop_back();
      const Cut cut = best_cut(whole);
      if (cut.cost == HUGE_VAL) {
        boxes.push_back(whole.box);
      } else {
        waiting.insert(waiting.end(), {cut.upper, cut.lower});
      }
    }
    return boxes;
  }

 private:
  struct Portion {
    Box box;
    int parts = 0;
  };

  struct Cut {
    Portion lower;
    Portion upper;
    double cost = HUGE_VAL;
  };

  double weight_of(const Box& box) const {
    double layers = 0;
    for (int axis = 0; axis < 3; ++axis) {
      layers += static_cast<double>(thickness_in_layers(grid_, box, axis)) / box.shape()[axis];
    }
    return static_cast<double>(box.size()) * (1 + layer_weight_ * layers);
  }

  // A cut across a short axis makes more surface, which is worth a little imbalance to avoid.
  Cut cut_at(const Portion& whole, int axis, int index, int lower_parts) const {
    constexpr double price_of_surface = 0.06;
    Cut cut{{whole.box, lower_parts}, {whole.box, whole.parts - lower_parts}};
    cut.lower.box.hi[axis] = cut.upper.box.lo[axis] = index;
    const double heaviest =
        std::max(weight_of(cut.lower.box) / cut.lower.parts, weight_of(cut.upper.box) / cut.upper.parts);
    cut.cost = std::log(heaviest) - price_of_surface * std::log(whole.box.shape()[axis]);
    return cut;
  }

  Cut best_cut(const Portion& whole) const {
    Cut best;
    for (int axis = 0; axis < 3; ++axis) {
      const int unit = axis == 0 ? pack_ : 1;
      const auto indices = std::views::iota(whole.box.lo[axis] / unit + 1, whole.box.hi[axis] / unit);
      for (int parts = std::max(whole.parts / 2 - 1, 1); parts < std::min(whole.parts / 2 + 3, whole.parts); ++parts) {
        const auto balance = std::ranges::partition_point(indices, [&](int index) {
          Box lower = whole.box;
          lower.hi[axis] = index * unit;
          return weight_of(lower) * whole.parts < weight_of(whole.box) * parts;
        });
        for (const int index : {*balance - 1, *balance}) {
          if (index < *indices.begin() || index >= *indices.end()) continue;
          const Cut cut = cut_at(whole, axis, index * unit, parts);
          if (cut.cost < best.cost) best = cut;
        }
      }
    }
    return best;
  }

  const Grid& grid_;
  int pack_;
  double layer_weight_;
};

}  // namespace

int thickness_in_layers(const Grid& grid, const Box& box, int axis) {
  const auto& [lower, upper] = grid.walls[axis];
  const int first = box.lo[axis];
  const int end = box.hi[axis];
  return std::max(std::min(end, lower.cells) - first, 0) +
         (upper.cells == 0 ? 0 : std::max(end - std::max(first, grid.cells[axis] - upper.cells), 0));
}

std::vector<Box> bisect(const Grid& grid, const Box& region, int parts, int pack, double layer_weight) {
  return Bisector(grid, pack, layer_weight).divide(region, parts);
}

}  // namespace fdtd
