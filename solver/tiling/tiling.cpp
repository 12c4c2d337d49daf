#include "solver/tiling/tiling.hpp"

#include <algorithm>

#include "solver/tiling/uniformity.hpp"

namespace fdtd {
namespace {

struct TileDraft {
  Tile tile;
  TileWork work;

  std::int64_t cost() const { return 2 * work.cost + (tile.has_uniform_gains ? 0 : 1); }
};

Tile place_tile(const Box& region, const TileShape& shape, int dimensions, Index3 counts, Index3 place) {
  Tile tile{.origin = region.lo, .owned = region};
  for (int axis = 0; axis < dimensions; ++axis) {
    const int halo = shape.halo(axis);
    tile.origin[axis] += place[axis] * (shape.size[axis] - 2 * halo) - shape.lead[axis];
    if (place[axis] > 0) tile.owned.lo[axis] = tile.origin[axis] + halo;
    if (place[axis] + 1 < counts[axis]) tile.owned.hi[axis] = tile.origin[axis] + shape.size[axis] - halo;
  }
  return tile;
}

TileDraft draft_tile(const Plan& plan, TileShape shape, const GpuLimits& gpu, Tile tile) {
  tile.has_uniform_gains = has_uniform_gains(plan, {tile.origin, tile.origin + shape.size});
  for (int index = 0; tile.has_uniform_gains && index < component_count; ++index) {
    const auto c = static_cast<Component>(index);
    if (has_component(plan.model(), c)) tile.uniform_gains[slot_of(plan.model(), c)] = plan.gain(c, tile.origin);
  }
  if (tile.has_uniform_gains && plan.grid().dimensions() == 2) {
    // All its warps share one warp's room for gains.
    shape.shared_bytes -= std::int64_t{plan.media.format.gains * shape.threads - warp_size} * shape.rows * pack_bytes;
  }
  return {tile, assign_tasks(plan, shape, gpu, tile.origin, tile.owned)};
}

// Says how a 2D tile runs, and how much shared memory it leaves free for the fields of the tile after it.
void classify_tile_2d(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, bool has_successors,
                      TileDraft& draft) {
  Tile& tile = draft.tile;
  if (draft.work.tasks.empty() && !plan.media.format.mu_varies()) tile.kind = TileKind::dielectric;
  if (draft.work.tasks.empty() && tile.has_uniform_gains) tile.kind = TileKind::plain;
  if (!has_successors) return;

  const std::int64_t field_bytes = std::int64_t{shape.rows} * shape.threads * pack_bytes;
  const std::int64_t needed = draft.work.shared_bytes;
  tile.spare_fields = static_cast<int>(std::min<std::int64_t>((gpu.shared_memory - needed) / field_bytes, 3));
  draft.work.shared_bytes = needed + tile.spare_fields * field_bytes;
}

void append(const TileDraft& draft, Tiling& tiling) {
  Tile& tile = tiling.tiles.emplace_back(draft.tile);
  if (!draft.work.tasks.empty()) tile.first_warp_range = static_cast<int>(tiling.warp_ranges.size());
  for (WarpTaskRange range : draft.work.warp_ranges) {
    for (int& start : range.half_start) start += static_cast<int>(tiling.tasks.size());
    tiling.warp_ranges.push_back(range);
  }
  tiling.tasks.insert(tiling.tasks.end(), draft.work.tasks.begin(), draft.work.tasks.end());
  tiling.shared_bytes = std::max(tiling.shared_bytes, draft.work.shared_bytes);
  tiling.scratch = std::max(tiling.scratch, draft.work.scratch);
}

}  // namespace

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu) {
  Tiling tiling{.shape = choose_tile_shape(plan, gpu)};
  const TileShape& shape = tiling.shape;
  const int dimensions = plan.grid().dimensions();
  const Box region = tiled_region(plan, shape);
  const Box places{{}, tile_counts(plan, shape)};

  std::vector<TileDraft> drafts(places.size());
#pragma omp parallel for schedule(dynamic, 8) if (region.size() > 500000)
  for (std::int64_t k = 0; k < places.size(); ++k) {
    Tile tile = place_tile(region, shape, dimensions, places.hi, places.sample(k));
    drafts[k] = draft_tile(plan, shape, gpu, tile);
    if (dimensions == 2) classify_tile_2d(plan, shape, gpu, places.size() > gpu.multiprocessors, drafts[k]);
  }
  // The cheap tiles fill the gaps at the end of a pass.
  std::ranges::stable_sort(drafts, std::greater{}, &TileDraft::cost);
  const auto rim = std::ranges::stable_partition(drafts, [&](const TileDraft& draft) {
    const Box read = intersection({draft.tile.origin, draft.tile.origin + shape.size}, plan.layout.active);
    return intersection(read, plan.layout.local) == read;
  });
  tiling.interior_tiles = static_cast<int>(drafts.size() - rim.size());
  for (const TileDraft& draft : drafts) append(draft, tiling);
  return tiling;
}

}  // namespace fdtd
