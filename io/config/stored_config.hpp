#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "solver/core/box.hpp"

// What an earlier run was asked to do, from the text that its results keep. The files that it named may be gone.
namespace fdtd::config {

struct StoredLength {
  Step steps = 0;
  std::optional<double> until_decayed;
};

/// Throws InputError if the text is not YAML.
StoredLength stored_length(const std::string& resolved_config);

/// For each monitor, the run whose fields it subtracts, or an empty text.
std::vector<std::string> stored_subtractions(const std::string& resolved_config);

/// From an identity, the numbers that set the cells of an automatic mesh, by their keys, such as
/// "grid.refine.0.spacing". There are none for any other grid.
std::map<std::string, std::vector<double>> stored_mesh_rules(const std::string& identity);

/// From two identities, what sets one of their sources or initial fields apart, in the words of `identity_differences`.
/// The order of the entries does not count, nor which keys give a place or a frequency.
std::optional<std::string> excitation_difference(const std::string& before, const std::string& now);

}  // namespace fdtd::config
