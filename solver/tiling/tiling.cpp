#include "solver/tiling/tiling.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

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
    return 2 * (work.cost + of_losses) + (tile.has_uniform_gains() ? 0 : 1);
  }
};

void find_uniform_gains(const Plan& plan, const TileShape& shape, Tile& tile) {
  std::optional<std::array<double, 3>> uniform;
  for (int warp = 0; warp < shape.threads / warp_size; ++warp) {
    const Index3 first = tile.origin + along(1, warp * shape.rows);
    std::array<double, 3> gains{};
    const bool is_uniform = has_uniform_gains(plan, {first, first + Index3{shape.size.x, shape.rows, 1}});
    for (int index = 0; is_uniform && index < component_count; ++index) {
      const auto c = static_cast<Component>(index);
      if (has_component(plan.model(), c)) gains[slot_of(plan.model(), c)] = plan.gain(c, first);
    }
    if (is_uniform && !uniform) uniform = gains;
    if (!is_uniform || gains != uniform) tile.varying_warps |= 1U << warp;
  }
  if (uniform) std::ranges::copy(*uniform, tile.uniform_gains);
}

void draft_tile_1d(const Plan& plan, const TileShape& shape, TileDraft& draft) {
  Tile& tile = draft.tile;
  tile.is_lossy = count_lossy_bricks(plan, {tile.origin, tile.origin + shape.size}).count > 0;
  draft.work = assign_tasks(plan, shape, tile.origin, tile.owned, draft.memory);
}

TileKind kind_of(const Plan& plan, const TileShape& shape, const TileDraft& draft) {
  const Tile& tile = draft.tile;
  if (!draft.work.tasks.empty()) return TileKind::general;
  if (tile.has_uniform_gains() && !tile.is_lossy) return TileKind::plain;
  if (tile.has_uniform_gains() && std::popcount(tile.filling.warps) * warp_size == shape.threads)
    return TileKind::filled;
  return tile.is_lossy || plan.media.format.mu_varies() ? TileKind::general : TileKind::dielectric;
}

void draft_tile_2d(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, bool has_successors,
                   TileDraft& draft) {
  Tile& tile = draft.tile;
  // The warps with uniform gains share the room of one gain of one warp.
  const int uniform_warps = shape.threads / warp_size - std::popcount(tile.varying_warps);
  const int spared = std::max(uniform_warps * plan.media.format.gains - 1, 0) * shape.rows * warp_size;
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
    for (int& start : range.group_start) start += static_cast<int>(tiling.tasks.size());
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
