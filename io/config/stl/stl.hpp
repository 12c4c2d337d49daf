#pragma once

#include <string_view>
#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd::config {

/// Reads the bytes of an ASCII or binary STL file. Throws InputError if they are damaged or the surface is not closed.
std::vector<Triangle> parse_stl(std::string_view bytes);

}  // namespace fdtd::config
