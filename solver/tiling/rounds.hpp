#pragma once

#include <vector>

#include "solver/plan/plan.hpp"

namespace fdtd {

/// The features of one half of a step, in rounds. Those of a round touch different samples, so they can act at once.
std::vector<std::vector<Feature>> independent_rounds(const Plan& plan, Half half);

}  // namespace fdtd
