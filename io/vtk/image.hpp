#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "solver/model/job.hpp"

namespace fdtd {

struct PointArray {
  std::string name;
  Precision precision = Precision::float32;
  std::span<const std::byte> values;
};

/// Writes values on the snapshots' nodes as a .vti file, which appears whole or not at all. The first array is the one
/// that ParaView shows.
void write_image(const std::filesystem::path& file, const Grid& grid, const SnapshotSettings& settings,
                 const std::vector<PointArray>& arrays);

}  // namespace fdtd
