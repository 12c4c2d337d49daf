#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "solver/model/problem.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

struct MediaSymmetry {
  /// For each axis, a sample whose medium is not that of its mirror image.
  std::array<std::optional<SampleLocation>, 3> mismatches{};
  bool is_complete = true;  // if not, only rows scattered over the grid were compared
};

/// Compares the meshed media with their mirror images along some axes, so the kind of a shape does not matter.
/// An axis along which the shapes are drawn symmetrically needs no meshing. A surface may miss its image by a few
/// hundredths of a cell.
MediaSymmetry compare_mirrored_media(const Problem& problem, std::array<bool, 3> axes, double most_seconds = HUGE_VAL);

}  // namespace fdtd
