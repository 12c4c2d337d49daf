#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/config/read/context.hpp"

namespace fdtd::config {

/// What one entry of `geometry` draws, before it is turned, moved and repeated.
struct Drawing {
  std::vector<Shape> shapes;     // one, or one for each material of a map
  std::optional<Vec3> centre{};  // where that is not the middle of their bounds
};

/// Reads the keys that belong to one kind of shape, from an open mapping.
Drawing read_drawing(const Value& value, std::string_view kind, Context& context);
Drawing read_map(const Value& value, Context& context);

}  // namespace fdtd::config
