#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "solver/core/box.hpp"

namespace fdtd {

class TiledArray;

/// Values on a lattice, x fastest. Copies share the values.
struct SampledArray {
  Index3 shape{1, 1, 1};
  std::shared_ptr<const std::vector<double>> values;
  std::shared_ptr<const TiledArray> tiles{};  // in place of `values`, for a large array that several ranks share

  /// The least and the greatest value.
  std::pair<double, double> range() const;
  /// From 1 to `most` values along x from `at`, valid until this thread's next call on any array.
  std::span<const double> row_from(Index3 at, int most) const;
};

}  // namespace fdtd
