#pragma once

#include <string>
#include <vector>

#include "solver/model/problem.hpp"

namespace fdtd {

/// Which of "sources", "probes" and "CPML" this version puts on the grid otherwise than the first release did. A run
/// that resumes from one of that release's checkpoints changes its rules there. The sums of a dft monitor are of raw
/// samples, and so are not affected.
std::vector<std::string> parts_revised_since_release(const Problem& problem);

}  // namespace fdtd
