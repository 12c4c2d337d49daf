#include "io/files/file_names.hpp"

#include <charconv>

#include <fmt/format.h>

namespace fdtd::file_names {

std::string frame(Step step, bool is_graded) { return fmt::format("fields_{:08}.{}", step, is_graded ? "vtr" : "vti"); }

std::optional<Step> step_of_frame(const std::string& name) {
  Step step = 0;
  std::from_chars(name.data() + (name.find('_') + 1), name.data() + name.size(), step);
  return name == frame(step, false) || name == frame(step, true) ? std::optional(step) : std::nullopt;
}

}  // namespace fdtd::file_names
