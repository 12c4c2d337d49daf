#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "solver/model/job.hpp"
#include "solver/run/record.hpp"

namespace fdtd {

struct PointArray {
  std::string name;
  Precision precision = Precision::float32;
  Frame values;
};

/// Writes values on the snapshots' nodes as a .vti file, or a .vtr if the grid is graded, which appears whole or not at
/// all. The first array is the one that ParaView shows. The file is made of `pieces` boxes, and only one of these is in
/// memory at a time.
void write_image(const std::filesystem::path& file, const Grid& grid, const SnapshotSettings& settings,
                 const std::vector<PointArray>& arrays, int pieces);

}  // namespace fdtd
