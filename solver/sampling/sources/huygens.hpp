#pragma once

#include <cmath>

#include "solver/lattice/poynting.hpp"
#include "solver/model/grid.hpp"

namespace fdtd {

/// A plane with the total field on one side and the scattered field on the other. The currents
///   J = n x H / spacing,   M = -n x E / spacing
/// of an incident wave, on the two layers of samples beside the plane, make that wave appear on the side that the
/// normal n points to. On the grid this is exact for any wave that solves the grid's equations.
struct HuygensPlane {
  int axis = 0;
  int inward = 1;  // n, along the axis
  SamplePair layers;

  /// `position` is in cells. A sample on the plane has the total field.
  static HuygensPlane at(int axis, int inward, double position) {
    const double below = inward > 0 ? std::ceil(2 * position) - 1 : std::floor(2 * position);
    return {axis, inward, pair_above(static_cast<int>(below))};
  }

  /// The current on one component of `term`, for a unit incident value of the other.
  double coupling(const Grid& grid, const PoyntingTerm& term, Component driven) const {
    return -term.sign * inward / grid.width(driven, axis, is_electric(driven) ? layers.e : layers.h);
  }
};

}  // namespace fdtd
