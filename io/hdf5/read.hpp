#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/core/dataset.hpp"

namespace fdtd {

/// Reads any real or complex dataset as doubles. Throws InputError with the cause.
Dataset read_dataset(const std::filesystem::path& file, const std::string& path);

/// Reads every dataset at or below a group, named relative to it. Throws InputError with the cause.
std::vector<Dataset> read_group(const std::filesystem::path& file, const std::string& group);

/// Whether a results.h5 is that of a run that reached its end. Throws InputError if it is unreadable.
bool is_complete_run(const std::filesystem::path& file);

}  // namespace fdtd
