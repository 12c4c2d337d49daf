#pragma once

#include <vector>

#include "solver/mesh/scene.hpp"

namespace fdtd::mesh {

/// A row of samples to mesh. `c` places them, and `property` says which of a material's properties they take.
struct RowRequest {
  Component c;
  Component property;
  Index3 first;
  int count;
};

/// Replaces `runs` with the media of a row.
void mesh_row(const Scene& scene, const RowRequest& request, std::vector<MediumRun>& runs);

}  // namespace fdtd::mesh
