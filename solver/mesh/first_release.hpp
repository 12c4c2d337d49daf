#pragma once

#include "solver/model/problem.hpp"

namespace fdtd {

/// Whether the first release gave any sample another medium, beyond rounding. Its cut cells took the plain mean of
/// poles and conductivity, it let thin metal leak, its STL bodies cancelled, and its polygons kept their cut lines.
/// At worst this meshes the problem twice. It does not mesh one that has none of these.
bool media_differ_from_first_release(const Problem& problem);

}  // namespace fdtd
