#include "solver/tiling/tiling.hpp"

#include <algorithm>
#include <bit>

#include "solver/tiling/uniformity.hpp"

namespace fdtd {
namespace {

struct TileDraft {
  Tile tile;
  LocalMemory memory;
  TileWork work;
  LossArrays losses;

  std::int64_t cost() const {
    const int listed = ceil_div(tile.losses.count * (1 + tile.losses.poles.states()), 512);
    const int of_losses = (tile.filling.warps != 0 ? 2 : 0) + listed * (tile.losses.local.is_shared ? 1 : 3);
    return 2 * (work.cost + of_losses) + (tile.has_uniform_gains ? 0 : 1);
  }
};

void find_uniform_gains(const Plan& plan, const TileShape& shape, Tile& tile) {
  tile.has_uniform_gains = has_uniform_gains(plan, {tile.origin, tile.origin + shape.size});
  for (int index = 0; tile.has_uniform_gains && index < component_count; ++index) {
    const auto c = static_cast<Component>(index);
    if (has_component(plan.model(), c)) tile.uniform_gains[slot_of(plan.model(), c)] = plan.gain(c, tile.origin);
  }
}

void draft_tile_1d(const Plan& plan, const TileShape& shape, TileDraft& draft) {
  Tile& tile = draft.tile;
  tile.is_lossy = count_lossy_bricks(plan, {tile.origin, tile.origin + shape.size}).count > 0;
  draft.work = assign_tasks(plan, shape, tile.origin, tile.owned, draft.memory);
}

TileKind kind_of(const Plan& plan, const TileShape& shape, const TileDraft& draft) {
  const Tile& tile = draft.tile;
  if (!draft.work.tasks.empty()) return TileKind::general;
  if (tile.has_uniform_gains && !tile.is_lossy) return TileKind::plain;
  if (tile.has_uniform_gains && std::popcount(tile.filling.warps) * warp_size == shape.threads) return TileKind::filled;
  return tile.is_lossy || plan.media.format.mu_varies() ? TileKind::general : TileKind::dielectric;
}

void draft_tile_2d(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, bool has_successors,
                   TileDraft& draft) {
  Tile& tile = draft.tile;
  // With uniform gains, all warps share one warp's room for them.
  const int spared = tile.has_uniform_gains ? (plan.media.format.gains * shape.threads - warp_size) * shape.rows : 0;
  draft.memory = LocalMemory(shape.shared_bytes - std::int64_t{spared} * pack_bytes, gpu);
  tile.filling = find_filling(plan, shape, tile.origin, draft.memory);
  draft.work = assign_tasks(plan, shape, tile.origin, tile.owned, draft.memory);
  tile.losses = list_losses(plan, shape, tile.origin, tile.filling.warps, draft.memory, draft.losses);
  tile.is_lossy = tile.filling.warps != 0 || tile.losses.count > 0;
  tile.kind = kind_of(plan, shape, draft);

  const int field_packs = shape.rows * shape.threads;
  for (; has_successors && tile.spare_fields < 3 && draft.memory.has_room_for(field_packs); ++tile.spare_fields) {
    draft.memory.take(field_packs);
  }
}

void append(const TileDraft& draft, Tiling& tiling) {
  Tile& tile = tiling.tiles.emplace_back(draft.tile);
  if (!draft.work.tasks.empty()) tile.first_warp_range = static_cast<int>(tiling.warp_ranges.size());
  for (WarpTaskRange range : draft.work.warp_ranges) {
    for (int& start : range.half_start) start += static_cast<int>(tiling.tasks.size());
    tiling.warp_ranges.push_back(range);
  }
  tiling.tasks.insert(tiling.tasks.end(), draft.work.tasks.begin(), draft.work.tasks.end());
  tiling.losses.append(draft.losses, tile.losses);
  tiling.shared_bytes = std::max(tiling.shared_bytes, draft.memory.shared_bytes());
  tiling.scratch_packs = std::max(tiling.scratch_packs, draft.memory.scratch_packs());
}

}  // namespace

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

Tiling make_tiling(const Plan& plan, const GpuLimits& gpu) {
  Tiling tiling{.shape = choose_tile_shape(plan, gpu)};
  const TileShape& shape = tiling.shape;
  const int dimensions = plan.grid().dimensions();
  const Box region = tiled_region(plan, shape);
  const Box places{{}, tile_counts(plan, shape)};

  std::vector<TileDraft> drafts(places.size());
#pragma omp parallel for schedule(dynamic, 8) if (region.size() > 500000)
  for (std::int64_t k = 0; k < places.size(); ++k) {
    drafts[k].tile = place_tile(region, shape, dimensions, places.hi, places.sample(k));
    find_uniform_gains(plan, shape, drafts[k].tile);
    if (dimensions == 1) draft_tile_1d(plan, shape, drafts[k]);
    if (dimensions == 2) draft_tile_2d(plan, shape, gpu, places.size() > gpu.multiprocessors, drafts[k]);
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
