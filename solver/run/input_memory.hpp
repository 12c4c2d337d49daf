#pragma once

#include <cstdint>

#include "solver/model/problem.hpp"

namespace fdtd {

/// The most bytes that a process holds at once, if stepping takes `running`. The problem's arrays, triangles and tables
/// come on top of that, and reading and meshing them may take more than stepping does.
std::int64_t peak_host_memory(const Problem& problem, std::int64_t running);

}  // namespace fdtd
