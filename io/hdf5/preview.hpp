#pragma once

#include <filesystem>

#include "solver/model/job.hpp"

namespace fdtd {

/// Writes the meshed materials, and where the sources, monitors and absorbing layers lie, for a picture before any run.
void write_preview(const std::filesystem::path& file, const Job& job);

}  // namespace fdtd
