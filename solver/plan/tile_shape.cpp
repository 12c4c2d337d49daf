#include "solver/plan/tile_shape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

// The model counts cycles of one multiprocessor.
constexpr double launch_cycles = 3500;
constexpr double load_latency = 1500;
constexpr double barrier_cycles = 130;
constexpr double cycles_per_row = 9.5;          // one warp's pack of each component, on four schedulers
constexpr double cycles_per_cached_row = 12;    // one warp's pack, to or from the L2 cache
constexpr double cycles_per_streamed_row = 28;  // the same for main memory, which all multiprocessors share
constexpr double feature_slowdown = 2.5;        // of a tile with features, for which a small grid waits
constexpr double plane_overhead_threads = 96;   // the fixed cost of a plane, as if it had this many more threads

class BestShape {
 public:
  BestShape(const Plan& plan, const GpuLimits& gpu) : plan_(plan), gpu_(gpu) {}

  // `cycles` is what one tile takes for a whole pass.
  void offer(const TileShape& shape, double cycles) {
    if (shape.shared_bytes > gpu_.shared_memory || shape.size.y <= 2 * shape.depth) return;
    const double waves = static_cast<double>(tile_counts(plan_, shape).product()) / gpu_.multiprocessors;
    // Over many waves the blocks drift apart, and the last wave is no longer a whole one.
    const double per_step =
        (launch_cycles + std::min(std::ceil(waves), waves + 0.5 + 1 / waves) * cycles) / shape.depth;
    if (per_step >= least_) return;
    least_ = per_step;
    best_ = shape;
  }

  TileShape shape() const {
    if (best_.size.y == 1)
      throw RunError("this GPU has too little shared memory for cuda/blocked; use --kernel global");
    return best_;
  }

 private:
  const Plan& plan_;
  GpuLimits gpu_;
  TileShape best_;
  double least_ = std::numeric_limits<double>::infinity();
};

TileShape string_shape(const Plan& plan, int pack) {
  const int length = warp_size * string_packs * pack;
  return {.size = {length, 1, 1}, .depth = std::min(3 * length / 32, plan.layout.max_depth), .pack = pack};
}

TileShape sheet_shape(const Plan& plan, const GpuLimits& gpu, int pack) {
  const std::int64_t gains = gain_arrays(plan.gain_of);
  BestShape best(plan, gpu);
  for (const int rows : {tall_rows, short_rows}) {
    for (int warps = 2; warps <= most_warps(rows); ++warps) {
      for (int depth = 1; depth <= plan.layout.max_depth; ++depth) {
        // The halo along x is whole packs, and a shallower pass would waste some of it.
        if (depth % pack != 0 && depth != plan.layout.max_depth) continue;
        // Each warp shows its first and last row to its neighbours, and keeps its gains in shared memory.
        const TileShape shape{.size = {warp_size * pack, rows * warps, 1},
                              .depth = depth,
                              .pack = pack,
                              .rows = rows,
                              .threads = warp_size * warps,
                              .shared_bytes = ((2 + gains * rows) * warps * warp_size + zero_packs) * pack_bytes};
        if (shape.size.x <= 2 * shape.halo(0) || shape.size.y <= 2 * depth) continue;
        const bool is_one_wave = tile_counts(plan, shape).product() <= gpu.multiprocessors;
        const double slowdown = is_one_wave && !plan.features.empty() ? feature_slowdown : 1;
        const double step = slowdown * (barrier_cycles + cycles_per_row * rows * std::max(round_up(warps, 4), 6));
        const double moved = 3.0 * (2 * shape.size.y - 2 * depth);
        best.offer(shape, load_latency + (is_one_wave ? cycles_per_cached_row : cycles_per_streamed_row) * moved +
                              depth * step);
      }
    }
  }
  return best.shape();
}

TileShape column_shape(const Plan& plan, const GpuLimits& gpu, int pack) {
  const int height = plan.layout.active.shape().z;
  BestShape best(plan, gpu);
  for (int threads = 2 * warp_size; threads <= most_plane_threads; threads += warp_size) {
    for (int depth = 1; depth <= plan.layout.max_depth; ++depth) {
      for (int parts = 1; parts <= height; parts += 1 + parts / 16) {
        // Six components for each step in flight, and six more arrays for the neighbours of H.
        const TileShape shape{.size = {plane_lanes * pack, threads / plane_lanes, ceil_div(height, parts) + 2 * depth},
                              .depth = depth,
                              .pack = pack,
                              .threads = threads,
                              .shared_bytes = std::int64_t{6} * (depth + 1) * threads * pack_bytes};
        // A plane's trip through main memory costs as much as four of its steps.
        best.offer(shape, shape.size.z * (threads + plane_overhead_threads) * (8.0 + 2 * depth));
      }
    }
  }
  return best.shape();
}

}  // namespace

Box tiled_region(const Plan& plan, const TileShape& shape) {
  const Grid& grid = plan.grid();
  Box region = plan.layout.reach(shape.depth);
  // Samples on a conducting wall never change. The 3D kernel reads zeros beyond a tile, so it can leave them out.
  for (int axis = 0; grid.dimensions() == 3 && axis < 3; ++axis) {
    if (grid.walls[axis][1].conducts()) region.hi[axis] = std::min(region.hi[axis], grid.cells[axis]);
  }
  return aligned(region, shape.pack);
}

Index3 tile_counts(const Plan& plan, const TileShape& shape) {
  const Index3 extent = tiled_region(plan, shape).shape();
  Index3 counts{1, 1, 1};
  for (int axis = 0; axis < plan.grid().dimensions(); ++axis) {
    // Along z a tile always fills its pipeline from beyond the planes that it stores.
    const int spared = axis == 2 ? 0 : 2 * shape.halo(axis);
    counts[axis] = std::max(ceil_div(extent[axis] - spared, shape.size[axis] - 2 * shape.halo(axis)), 1);
  }
  return counts;
}

TileShape choose_tile_shape(const Plan& plan, const GpuLimits& gpu) {
  const int pack = pack_bytes / bytes_of(plan.precision);
  if (plan.model() == Model::wave1d) return string_shape(plan, pack);
  return plan.model() == Model::maxwell3d ? column_shape(plan, gpu, pack) : sheet_shape(plan, gpu, pack);
}

}  // namespace fdtd
