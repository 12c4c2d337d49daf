#pragma once

#include <string>
#include <vector>

#include "solver/lattice/poynting.hpp"
#include "solver/lattice/weights.hpp"

namespace fdtd {

/// The weight of the product of E on one layer of samples and H on the next.
struct LayerProduct {
  SamplePair layers;
  double weight = 0;
};

/// One term of the Poynting vector on one face of a surface. Its flux is the sum of
///   scale * product.weight * across.at(sample) * E * H
/// over its products and samples. These are the weights of the grid's own Poynting theorem, so the flux out of a
/// closed box is exactly the power given up inside it, wherever its faces lie.
struct Sheet {
  std::string face;  // "x_min", or "x" for a line or plane
  int normal = 0;
  double position = 0;  // along the normal, in cells
  PoyntingTerm term;
  double scale = 0;  // the reference cell's area, with the signs of the term and of the face
  std::vector<LayerProduct> products{};
  BoxWeights across{};  // index 0 along the normal

  /// The samples that it needs of `term.e` or `term.h`.
  Box samples(Component c) const;
};

/// A line or plane, facing the positive axis, if the region is flat. Otherwise a closed box, facing out.
std::vector<Sheet> sheets_of(const Grid& grid, const Region& region);

}  // namespace fdtd
