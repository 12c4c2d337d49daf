#pragma once

#include <vector>

#include "solver/core/index_range.hpp"
#include "solver/plan/recording.hpp"

namespace fdtd {

/// A part of a tap's box, and the slots that hold its samples or their images.
struct HeldSums {
  Box box;
  Strides slots;  // by the indices of `box`, so a reflection has a negative stride
  int sign = 1;
};

/// The parts of its tap's box that a store holds. Other ranks hold the rest.
std::vector<HeldSums> held_sums(const Grid& grid, const TapStore& store);

/// One or two parts of `box` that have all the samples in a range of sums, which count as [frequency][sample].
std::vector<Box> samples_in_range(const Box& box, IndexRange range);

}  // namespace fdtd
