#pragma once

#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd::mesh {

/// Splits a closed surface into its bodies, each closed in itself. Triangles without area at a doubled corner are
/// left out.
std::vector<std::vector<Triangle>> split_into_bodies(const std::vector<Triangle>& triangles);

}  // namespace fdtd::mesh
