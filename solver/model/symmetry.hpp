#pragma once

#include <string>
#include <vector>

#include "solver/model/findings.hpp"
#include "solver/model/problem.hpp"

// A problem always describes the whole scene. Of each axis that has a plane of symmetry, kernels keep the lower half,
// so a kept sample has the same index in both, and `Grid::image` of the kept grid leads to it from any other.
namespace fdtd {

/// The part of the grid that is computed. Each plane of symmetry is its upper wall, and on a periodic axis also its
/// lower one, since the seam is then a plane of the same kind.
Grid kept_grid(const Problem& problem);

/// How many times the kept part fits in the whole: 1, 2, 4 or 8.
int mirror_copies(const Symmetry& symmetry);

/// The index of a sample's mirror image in the middle of an axis.
constexpr int mirror_index(const Grid& grid, Component c, int axis, int i) {
  return grid.cells[axis] - (is_staggered(c, axis) ? 1 : 0) - i;
}

/// The sign that a component takes in such a mirror.
constexpr int mirror_sign(WallType plane, Component c, int axis) {
  return (plane == WallType::pec) == is_staggered(c, axis) ? 1 : -1;
}

/// Whether each node of an axis lies at the mirror image of another.
bool has_mirrored_nodes(const Grid& grid, int axis);

/// Why the walls or the nodes of an axis have no mirror symmetry that a kernel could use; empty if they have.
std::string why_grid_is_asymmetric(const Grid& grid, int axis);

/// An error for each plane of symmetry that the grid does not allow.
std::vector<Finding> find_symmetry_conflicts(const Problem& problem);

/// A config's word for a plane: pec or pmc, and for a string fixed or free.
const char* plane_word(Model model, WallType plane);

/// Such as "y = 1.5 um".
std::string plane_place(const Grid& grid, int axis);

}  // namespace fdtd
