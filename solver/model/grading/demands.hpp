#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solver/model/grading/size_profile.hpp"

namespace fdtd::grading {

/// All that a scene asks of the nodes along one axis, in metres.
struct AxisDemands {
  double low = 0;
  double high = 0;
  double growth = 1;
  bool is_periodic = false;
  bool is_mirrored = false;          // whether the middle is a plane of symmetry, whatever the other demands are
  std::array<int, 2> layer_cells{};  // so many at each end are equal
  std::vector<CellLimit> limits{};   // one of them covers the axis
  std::vector<double> required{};    // nodes, as on metal; one that is listed more often wins over one too near it
  std::vector<double> preferred{};   // nodes that are worth having if they cost no time
  std::optional<std::array<double, 2>> even{};  // a stretch of equal cells, which overrules the nodes in it

  double length() const { return high - low; }
  double middle() const { return (low + high) / 2; }
};

}  // namespace fdtd::grading
