#pragma once

#include <optional>
#include <string>

#include "solver/core/box.hpp"

// What an earlier run was asked to do, from the text that its results keep. The files that it named may be gone.
namespace fdtd::config {

struct StoredLength {
  Step steps = 0;
  std::optional<double> until_decayed;
};

/// Throws InputError if the text is not YAML.
StoredLength stored_length(const std::string& resolved_config);

}  // namespace fdtd::config
