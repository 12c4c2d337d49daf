#pragma once

#include <string>

namespace fdtd {

/// CUDA's limit, on every GPU.
inline constexpr int most_threads_per_block = 1024;

/// The threads of one block of cuda/global, cuda/shared or cuda/texture. On a string they all stand in one row.
struct BlockShape {
  int x = 128;
  int y = 2;

  std::string name() const { return std::to_string(x) + "x" + std::to_string(y); }
  bool operator==(const BlockShape&) const = default;
};

}  // namespace fdtd
