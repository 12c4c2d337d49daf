#pragma once

#include <vector>

#include "solver/model/grid.hpp"

namespace fdtd {

/// How many samples of a box, along one axis, lie in the layers at the walls.
int thickness_in_layers(const Grid& grid, const Box& box, int axis);

/// Cuts a region into at most `parts` compact boxes of about equal weight, by halving it again and again. A sample
/// weighs 1, and `layer_weight` more for each layer that it lies in. Cuts along x fall on multiples of `pack`.
std::vector<Box> bisect(const Grid& grid, const Box& region, int parts, int pack, double layer_weight);

}  // namespace fdtd
