#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "solver/mesh/region_tree.hpp"

namespace fdtd::mesh {

/// An edge of a surface, as rays along some axis see it: its ends' coordinates u and v across them, lower v first.
struct SeenEdge {
  std::array<double, 2> low;
  std::array<double, 2> high;

  static SeenEdge between(std::array<double, 2> a, std::array<double, 2> b) {
    return a[1] > b[1] ? SeenEdge{b, a} : SeenEdge{a, b};
  }

  /// Whether it passes the ray on the side of lower u. A ray hits a facet if an odd number of its edges do. The facets
  /// that share an edge do the same arithmetic on it, so no ray slips between them or hits both.
  bool passes_below(double u, double v) const {
    return v >= low[1] && v < high[1] && std::lerp(low[0], high[0], (v - low[1]) / (high[1] - low[1])) <= u;
  }
  auto operator<=>(const SeenEdge&) const = default;
};

/// All the facets that end before a plane. The edges that two of them share cancel, which leaves only their rim.
class Section {
 public:
  Section(double at, std::vector<SeenEdge> rim);

  double at() const { return at_; }
  /// Whether a ray hits an odd number of them.
  bool is_hit(double u, double v) const;

 private:
  double at_;
  std::vector<SeenEdge> rim_;
  RegionTree tree_;
};

/// Sections of a closed surface along one axis, so that a ray need not be followed from minus infinity through every
/// tooth of a comb. A surface of few folds has none.
class Sections {
 public:
  Sections() = default;
  /// `folds` is how many facets a ray hits on average. `edges_of(i)` gives those of the facet with `bounds[i]`.
  Sections(int axis, double folds, const std::vector<Region>& bounds,
           const std::function<std::vector<SeenEdge>(int)>& edges_of);

  /// The last one before a coordinate, or null.
  const Section* before(double coordinate) const;

 private:
  std::vector<Section> sections_;
};

}  // namespace fdtd::mesh
