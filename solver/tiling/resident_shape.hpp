#pragma once

#include <array>
#include <vector>

#include "solver/tiling/tile_shape.hpp"

// The tiles of a 2D grid that stays on the chip. Their threads fill them along x first, whatever their width.
namespace fdtd {

inline constexpr int resident_threads = 512;  // at most
/// The rows that a thread may hold.
inline constexpr std::array resident_rows{2, 4, 6};

/// Shared memory starts with what the threads show each other in each half of a step: a pack, and a sample of each row.
/// One more thread's worth stays 0, for what lies beyond the tile. The gains follow.
constexpr int resident_edge_packs(int rows, int pack) { return 2 * (resident_threads + pack) * (pack + rows) / pack; }

/// For each depth, the best shape that gives no multiprocessor more than one tile; the fastest first.
std::vector<TileShape> resident_shapes(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
