#pragma once

#include <string_view>
#include <vector>

#include "solver/cuda/block_shape.hpp"

namespace fdtd {

/// Reads the value of --block, such as 32x8,128x2. An empty text has none. Throws InputError.
std::vector<BlockShape> parse_block_shapes(std::string_view text);

}  // namespace fdtd
