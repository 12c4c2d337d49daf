#pragma once

#include "solver/mesh/mesher.hpp"
#include "solver/model/cpml_grading.hpp"

namespace fdtd {

/// A face is tuned for the index of the fastest medium in it, or for a little more if another is far slower.
CpmlMedia cpml_media(const Problem& problem, const Mesher& mesher, int axis, int side);

}  // namespace fdtd
