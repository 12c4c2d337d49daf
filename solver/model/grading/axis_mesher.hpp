#pragma once

#include <cstdint>
#include <vector>

#include "solver/model/grading/demands.hpp"

namespace fdtd::grading {

inline constexpr std::int64_t most_graded_cells = 1'000'000;  // along one axis

struct AxisMesh {
  std::vector<double> nodes;  // empty if there would be too many
  double cells_needed = 0;    // by the limits alone
  bool is_crowded = false;    // whether required nodes were too many to be given nodes at all
};

/// Places few nodes that meet the demands. Symmetric demands get symmetric nodes.
AxisMesh mesh_axis(AxisDemands demands);

}  // namespace fdtd::grading
