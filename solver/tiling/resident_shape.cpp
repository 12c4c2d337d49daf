#include "solver/tiling/resident_shape.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace fdtd {
namespace {

// In cycles of one multiprocessor, fitted to timings of grids from 128^2 to 1024^2.
double resident_step_cycles(const Plan& plan, const TileShape& shape) {
  const bool has_layers = std::ranges::any_of(plan.features, &Feature::is_in_layer);
  const bool has_ghosts = plan.layout.active != plan.layout.owned;
  const int warps = shape.threads / warp_size;
  const double step =
      200 + (has_layers ? 40 : 15) * shape.rows + round_up(warps, 4) * (6 + shape.rows * (has_layers ? 20.0 : 10.0));
  const double exchange = 3000 + (has_ghosts ? 2000 : 0) + 30.0 * warps * shape.rows;
  return step + exchange / shape.depth;
}

// The smallest with which `counts` tiles cover the grid.
std::optional<TileShape> fitted_shape(const Plan& plan, const GpuLimits& gpu, TileShape shape, Index3 counts) {
  const Index3 extent = tiled_region(plan, shape).shape();
  for (int axis = 0; axis < 2; ++axis) {
    const int middle = std::max(ceil_div(extent[axis] - 2 * shape.halo(axis), counts[axis]), 1);
    shape.size[axis] = round_up(middle + 2 * shape.halo(axis), axis == 0 ? shape.pack : shape.rows);
  }
  const std::int64_t threads = std::int64_t{shape.lanes()} * (shape.size.y / shape.rows);
  if (threads > resident_threads || shape.lanes() > std::numeric_limits<std::uint8_t>::max()) return std::nullopt;
  shape.threads = round_up(static_cast<int>(threads), warp_size);
  const int gain_packs = plan.media.format.gains * shape.rows * resident_threads;
  shape.shared_bytes = std::int64_t{resident_edge_packs(shape.rows, shape.pack) + gain_packs} * pack_bytes;
  if (shape.shared_bytes > gpu.shared_memory) return std::nullopt;
  return shape;
}

}  // namespace

std::vector<TileShape> resident_shapes(const Plan& plan, const GpuLimits& gpu) {
  const int pack = pack_of(plan.precision);
  const auto cycles = [&](const TileShape& shape) { return resident_step_cycles(plan, shape); };
  std::vector<TileShape> best;
  for (int depth = 1; depth <= plan.layout.max_depth; ++depth) {
    if (depth % pack != 0 && depth != plan.layout.max_depth) continue;
    std::vector<TileShape> shapes;
    for (const int rows : resident_rows) {
      for (int columns = 1; columns <= gpu.multiprocessors; ++columns) {
        const Index3 counts{columns, gpu.multiprocessors / columns, 1};
        const auto shape = fitted_shape(plan, gpu, {.depth = depth, .pack = pack, .rows = rows}, counts);
        if (shape) shapes.push_back(*shape);
      }
    }
    if (!shapes.empty()) best.push_back(std::ranges::min(shapes, {}, cycles));
  }
  std::ranges::sort(best, {}, cycles);
  return best;
}

}  // namespace fdtd
