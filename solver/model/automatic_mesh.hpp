#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/model/problem.hpp"

namespace fdtd {

/// Cells that reach into the region's slab of an axis are no longer than `spacing` along it.
struct Refinement {
  Region region;
  Vec3 spacing{};
};

/// What a user says of a graded mesh. The scene decides the rest.
struct MeshRules {
  Region extent;
  double cells_per_wavelength = 0;  // 0 if the wavelength has no say
  double frequency = 0;
  double growth = 1.3;
  std::vector<Refinement> refinements{};
  std::array<std::vector<double>, 3> required_nodes{};  // beside those on metal
};

/// The highest frequency that is monitored, or else excited.
std::optional<double> frequency_to_resolve(const Problem& problem);

struct AutomaticMesh {
  Grid grid;
  std::vector<std::string> warnings{};
};

/// The problem's grid, which must have its walls and span the extent already, with the nodes that its scene needs.
/// Throws InputError if there would be too many.
AutomaticMesh mesh_automatically(const Problem& problem, const MeshRules& rules);

}  // namespace fdtd
