#include "solver/mesh/sections.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace fdtd::mesh {
namespace {

constexpr double most_folds_followed = 4;
constexpr std::size_t least_facets_between = 16;

RegionTree tree_of(const std::vector<SeenEdge>& rim) {
  std::vector<Region> bounds;
  bounds.reserve(rim.size());
  for (const auto& [low, high] : rim) {
    bounds.push_back({{std::min(low[0], high[0]), low[1], 0}, {std::max(low[0], high[0]), high[1], 0}});
  }
  return RegionTree(bounds);
}

}  // namespace

Section::Section(double at, std::vector<SeenEdge> rim) : at_(at), rim_(std::move(rim)), tree_(tree_of(rim_)) {}

bool Section::is_hit(double u, double v) const {
  bool hit = false;
  tree_.for_each({{-infinity, v, 0}, {u, v, 0}}, [&](int i) { hit = hit != rim_[i].passes_below(u, v); });
  return hit;
}

// A section is taken only after as many facets as its rim has edges, so all together take linear room.
Sections::Sections(int axis, double folds, const std::vector<Region>& bounds,
                   const std::function<std::vector<SeenEdge>(int)>& edges_of) {
  if (!(folds > most_folds_followed)) return;
  const auto end_of = [&](int facet) { return bounds[facet].max[axis]; };
  std::vector<int> order(bounds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, end_of);

  std::set<SeenEdge> rim;
  std::size_t passed = 0;
  for (std::size_t i = 0; i + 1 < order.size(); ++i) {
    for (const SeenEdge& edge : edges_of(order[i])) {
      if (edge.low[1] != edge.high[1] && rim.erase(edge) == 0) rim.insert(edge);
    }
    const double end = end_of(order[i]);
    if (++passed < std::max(least_facets_between, rim.size()) || end == end_of(order[i + 1])) continue;
    sections_.emplace_back(std::nextafter(end, infinity), std::vector(rim.begin(), rim.end()));
    passed = 0;
  }
}

const Section* Sections::before(double coordinate) const {
  const auto next = std::ranges::lower_bound(sections_, coordinate, {}, &Section::at);
  return next == sections_.begin() ? nullptr : &next[-1];
}

}  // namespace fdtd::mesh
