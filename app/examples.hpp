#pragma once

#include <string_view>
#include <vector>

namespace fdtd {

struct Example {
  std::string_view name;
  std::string_view text;
};

/// The configs that were built into the program.
std::vector<Example> examples();

}  // namespace fdtd
