#pragma once

#include <vector>

#include "solver/core/index_range.hpp"
#include "solver/plan/recording.hpp"

namespace fdtd {

/// Where a store keeps a range of its tap's sums, which count as [frequency][sample]. Other ranks hold the rest.
struct HeldSums {
  struct Run {
    std::int64_t in_range = 0;
    std::int64_t in_window = 0;
    int count = 0;
    int sign = 1;  // of a reflection
  };

  IndexRange window;  // of the store's [frequency][slot]; it holds all the runs
  std::vector<Run> runs;
};

HeldSums held_sums(const Grid& grid, const TapStore& store, IndexRange range);

}  // namespace fdtd
