#pragma once

#include <filesystem>
#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd {

/// Reads an ASCII or binary STL file. Throws InputError if it is unreadable or its surface is not closed.
std::vector<Triangle> read_stl(const std::filesystem::path& file);

}  // namespace fdtd
