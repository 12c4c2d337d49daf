#pragma once

#include <span>

#include "solver/model/job.hpp"
#include "solver/sampling/monitors/taps.hpp"

namespace fdtd {

/// A checkpoint keeps a pole's state in chunks of at most this shape, and leaves out those that the pole does not fill.
inline Index3 largest_pole_chunk(const Grid& grid) {
  return grid.dimensions() == 3 ? Index3{16, 8, 8} : Index3{32, 32, 1};
}

/// About the most bytes that a job's output takes: with every step taken, and nothing compressed.
double disk_need(const Job& job, std::span<const Tap> taps);

}  // namespace fdtd
