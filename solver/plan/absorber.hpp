#pragma once

#include <vector>

#include "solver/model/problem.hpp"
#include "solver/plan/cpml.hpp"

namespace fdtd {

/// The share of its field that a sample loses in a step, for each index of the slab along its axis.
std::vector<double> absorber_profile(const Problem& problem, const CpmlSlab& slab);

}  // namespace fdtd
