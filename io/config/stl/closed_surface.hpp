#pragma once

#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd::config {

/// Closes the gaps that rounding left between triangles. Throws InputError if a larger one remains.
void close_surface(std::vector<Triangle>& triangles);

}  // namespace fdtd::config
