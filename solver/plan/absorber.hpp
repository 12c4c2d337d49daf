#pragma once

#include <vector>

#include "solver/model/problem.hpp"
#include "solver/plan/cpml.hpp"

namespace fdtd {

/// The tangential E and H samples in each `absorber` wall that meets `active`, cut to it, in the order of their axes.
std::vector<CpmlSlab> absorber_slabs(const Grid& grid, const Box& active);

/// The share of its field that a sample loses in a step, for each index of the slab along its axis.
std::vector<double> absorber_profile(const Problem& problem, const CpmlSlab& slab);

}  // namespace fdtd
