#pragma once

#include <vector>

#include "solver/mesh/mesher.hpp"
#include "solver/plan/plan.hpp"

namespace fdtd {

/// Consecutive samples along x with the same conduction and poles.
struct LossyRun {
  Box box;
  std::vector<double> relaxation;
};

/// The samples of one component that need `relax`.
struct LossyZone {
  Component component = Component::ez;
  Box box{};
  PoleSet poles{};
  std::vector<LossyRun> runs{};
};

/// Which gains of a problem need an array, and the values of the others.
std::array<Gain, component_count> describe_gains(const Problem& problem);

/// Whether any pole of the problem needs a current beside its polarization.
bool needs_pole_currents(const Problem& problem);

/// Fills `plan.gains`, ghosts included, on all cores.
std::vector<LossyZone> mesh_media(Plan& plan, const Mesher& mesher);

}  // namespace fdtd
