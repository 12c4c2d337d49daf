#pragma once

#include <string>
#include <vector>

#include "solver/model/job.hpp"

namespace fdtd {

/// "factor_1.5"
std::string folder_of_factor(double factor);

/// One run of a study.
struct StudyRun {
  double factor = 1;         // how many times finer the cells and the time step are
  bool meshes_anew = false;  // by finer rules; else the grid is subdivided
  double duration = 0;       // if positive, it lasts this long whether or not its fields have decayed
};

/// Subdividing shrinks all cells alike, and so extrapolates best, but only whole factors keep a mesh's nodes on the
/// faces of shapes.
bool needs_new_meshes(const Job& job, const std::vector<double>& factors);

/// The overrides that refine a job, and leave all else where it is. Throws InputError if a subdivided axis or absorbing
/// layer would not be a whole number of cells.
std::vector<std::string> refining_overrides(const Job& job, const StudyRun& run);

}  // namespace fdtd
