#include "io/files/file_names.hpp"

#include <charconv>

#include <fmt/format.h>

namespace fdtd::file_names {

std::string frame(Step step) { return fmt::format("fields_{:08}.vti", step); }

std::optional<Step> step_of_frame(const std::string& name) {
  Step step = 0;
  std::from_chars(name.data() + (name.find('_') + 1), name.data() + name.size(), step);
  return name == frame(step) ? std::optional(step) : std::nullopt;
}

}  // namespace fdtd::file_names
