#pragma once

#include <vector>

#include "solver/model/findings.hpp"
#include "solver/model/job.hpp"

namespace fdtd {

/// Moves each source, monitor and snapshot region that passes a wall, by rounding or on purpose, onto the grid.
/// Reports those that cannot work where they are, and those that lie in a CPML or an absorber.
std::vector<Finding> fit_to_grid(Job& job);

/// Finds the parts of a fitted problem that contradict each other: errors, and warnings of sources and monitors
/// whose surroundings are not what they assume.
std::vector<Finding> find_conflicts(const Problem& problem);

/// Finds what would silently spoil the result of a problem that has no errors.
std::vector<Finding> find_warnings(const Problem& problem);

}  // namespace fdtd
