#pragma once

#include <vector>

#include "solver/core/component.hpp"

namespace fdtd {

/// One term, sign E H, of the Poynting vector along an axis. Across that axis the two components share their places.
/// Along it E is on the nodes and H between them.
struct PoyntingTerm {
  Component e = Component::ey;
  Component h = Component::hz;
  double sign = 1;
};

/// The terms of (E x H) along `axis` that a model has: one in 2D, two in 3D.
inline std::vector<PoyntingTerm> poynting_terms(Model model, int axis) {
  const int next = (axis + 1) % 3;
  const int last = (axis + 2) % 3;
  const PoyntingTerm plus{electric(next), magnetic(last), 1};
  const PoyntingTerm minus{electric(last), magnetic(next), -1};
  if (model == Model::maxwell3d) return {plus, minus};
  return {has_component(model, plus.e) ? plus : minus};
}

/// An E sample and the H sample half a cell from it, by their indices along one axis.
struct SamplePair {
  int e = 0;
  int h = 0;
};

/// The samples at `half_cells` / 2 and (`half_cells` + 1) / 2 cells above node 0.
constexpr SamplePair pair_above(int half_cells) { return {(half_cells + 1) >> 1, half_cells >> 1}; }

}  // namespace fdtd
