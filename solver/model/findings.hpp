#pragma once

#include <string>
#include <string_view>

namespace fdtd {

/// Something that forbids a run or would spoil its result.
struct Finding {
  bool is_error = false;
  std::string key;          // where, by the config's names: "sources.0"
  std::string message;      // "the cause; the remedy"
  std::string relies_on{};  // another part of the config without which the finding means nothing
};

/// "1.55 um" for 1.55e-6 and "m", to four digits.
std::string with_unit(double value, std::string_view unit);

/// "x_min" for axis 0 and side 0.
std::string wall_name(int axis, int side);

}  // namespace fdtd
