#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace fdtd {

/// Consecutive places in a flat array.
struct IndexRange {
  std::int64_t first = 0;
  std::int64_t count = 0;

  constexpr std::int64_t end() const { return first + count; }
};

/// A megabyte, which is all of a spectrum that need be in memory at once.
inline constexpr std::int64_t complex_values_per_band = 1 << 16;

/// Cuts an array of `size` complex values into such bands.
inline std::vector<IndexRange> bands_of(std::int64_t size) {
  std::vector<IndexRange> bands;
  for (std::int64_t first = 0; first < size; first += complex_values_per_band) {
    bands.push_back({first, std::min(complex_values_per_band, size - first)});
  }
  return bands;
}

}  // namespace fdtd
