#pragma once

#include <vector>

#include "solver/plan/plan.hpp"

namespace fdtd {

/// Ghosts of one state array that lie beyond a wall.
struct GhostBlock {
  Box box;
  Component component = Component::ez;
  Box held;  // all the samples of the array
  Array array;
  int remote_axis = -1;  // a periodic axis that other ranks share: their exchange does the wrapping
};

/// The ghosts that a pass of `depth` steps reads and that have their image in the plan. No image is itself a ghost.
std::vector<GhostBlock> ghost_blocks(const Plan& plan, int depth);

}  // namespace fdtd
