#pragma once

#include <string>
#include <string_view>

namespace fdtd::config {

/// Turns tabs and no-break spaces outside quotes into spaces. Throws YamlError for what the parser would let pass (a
/// quote left open) or notice only after much time and memory (too many values, too deep brackets).
std::string prepare_yaml(std::string_view text, int tab_width);

std::string too_many_values_message();
std::string too_deep_message();

}  // namespace fdtd::config
