#pragma once

#include "solver/model/problem.hpp"

namespace fdtd {

/// Whether the list of shapes is plainly its own image in the middle of an axis, which takes no meshing to see.
/// If not, the scene may still be symmetric.
bool is_drawn_symmetrically(const Problem& problem, int axis);

}  // namespace fdtd
