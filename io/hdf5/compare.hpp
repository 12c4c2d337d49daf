#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fdtd {

struct DatasetComparison {
  std::string path;
  std::string mismatch{};  // why the values cannot be compared; else empty
  double difference = 0;   // the largest, over the largest value in either file

  bool within(double tolerance) const { return mismatch.empty() && difference <= tolerance; }
};

/// One entry for each dataset in either file, in order of path. Throws InputError if a file is unreadable.
std::vector<DatasetComparison> compare_files(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace fdtd
