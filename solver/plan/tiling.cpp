#include "solver/plan/tiling.hpp"

#include <algorithm>

#include "solver/plan/uniformity.hpp"

namespace fdtd {
namespace {

struct TileDraft {
  Tile tile;
  std::vector<TileFeature> features;
  std::int64_t shared_bytes = 0;
  std::int64_t scratch = 0;

  int cost() const {
    int total = tile.has_uniform_gains ? 0 : 1;
    for (const TileFeature& entry : features) total += 2 + 2 * entry.feature.states();
    return total;
  }
};

Tile place_tile(const Box& region, const TileShape& shape, int dimensions, Index3 counts, Index3 place) {
  Tile tile{.origin = region.lo, .owned = region};
  for (int axis = 0; axis < dimensions; ++axis) {
    const int halo = shape.halo(axis);
    tile.origin[axis] += place[axis] * (shape.size[axis] - 2 * halo) - (axis == 2 ? halo : 0);
    if (place[axis] > 0) tile.owned.lo[axis] = tile.origin[axis] + halo;
    if (place[axis] + 1 < counts[axis]) tile.owned.hi[axis] = tile.origin[axis] + shape.size[axis] - halo;
  }
  return tile;
}

// Says which warps of a 2D tile a feature concerns. Returns whether there is one.
bool assign_warps(const Plan& plan, const TileShape& shape, Index3 origin, TileFeature& entry) {
  const Feature& feature = entry.feature;
  const Box met = intersection(aligned(feature.box, shape.pack), {origin, origin + shape.size});
  entry.first_lane = (met.lo.x - origin.x) / shape.pack;
  entry.lanes = met.shape().x / shape.pack;
  entry.first_warp = (met.lo.y - origin.y) / shape.rows;
  const int end_warp = ceil_div(met.hi.y - origin.y, shape.rows);
  entry.stash_next = round_up(entry.lanes * (end_warp - entry.first_warp), stash_group) * shape.rows * shape.pack;

  std::ranges::fill(entry.by_warp, TileFeature::idle);
  for (int warp = entry.first_warp; warp < end_warp; ++warp) {
    const int y = origin.y + warp * shape.rows;
    const Box strip{{met.lo.x, y, 0}, {met.hi.x, y + shape.rows, 1}};
    entry.by_warp[warp] =
        feature.effect == Effect::relax ? uniform_relaxation(plan, feature, strip) : TileFeature::varies;
  }
  return std::ranges::count(entry.by_warp, TileFeature::idle) < std::ssize(entry.by_warp);
}

void assign_stash(const TileShape& shape, const GpuLimits& gpu, TileFeature& entry, TileDraft& draft) {
  const int sample_bytes = pack_bytes / shape.pack;
  const std::int64_t samples = std::int64_t{entry.stash_next} * entry.feature.states();
  entry.stash_is_shared = draft.shared_bytes + samples * sample_bytes <= gpu.shared_memory;
  entry.stash = static_cast<int>(entry.stash_is_shared ? draft.shared_bytes / sample_bytes : draft.scratch);
  if (entry.stash_is_shared) {
    draft.shared_bytes += samples * sample_bytes;
  } else {
    draft.scratch += samples;
  }
}

TileDraft draft_tile(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, const Tile& tile) {
  const int dimensions = plan.grid().dimensions();
  const Box whole{tile.origin, tile.origin + shape.size};
  TileDraft draft{.tile = tile, .shared_bytes = shape.shared_bytes};
  draft.tile.has_uniform_gains = dimensions < 3 && has_uniform_gains(plan, whole);

  for (const Feature& feature : plan.features) {
    if (!overlap(feature.box, feature.effect == Effect::record ? tile.owned : whole)) continue;
    TileFeature entry{.feature = feature};
    if (dimensions == 2) {
      if (!assign_warps(plan, shape, tile.origin, entry)) continue;
      assign_stash(shape, gpu, entry, draft);
    } else if (dimensions == 3) {
      const int ring = ring_planes * shape.threads * shape.pack;
      entry.stash = static_cast<int>(draft.scratch / ring);
      draft.scratch += std::int64_t{feature.states()} * ring;
    }
    draft.features.push_back(entry);
    for (int stage = index_of(stage_of(feature)) + 1; stage <= stage_count; ++stage) ++draft.tile.stage_start[stage];
  }
  return draft;
}

// Says how a 2D tile runs, and how much shared memory it leaves free for the fields of the tile after it.
void classify_sheet(const Plan& plan, const TileShape& shape, const GpuLimits& gpu, bool has_successors,
                    TileDraft& draft) {
  Tile& tile = draft.tile;
  const bool mu_varies = plan.gain_of[index_of(plan.model() == Model::tmz ? Component::hx : Component::hz)].slot >= 0;
  if (!tile.has_features() && !mu_varies) tile.kind = TileKind::dielectric;
  if (!tile.has_features() && tile.has_uniform_gains) tile.kind = TileKind::plain;
  if (!has_successors) return;

  const std::int64_t field_bytes = std::int64_t{shape.rows} * shape.threads * pack_bytes;
  const std::int64_t unused_gains = tile.kind == TileKind::plain ? gain_arrays(plan.gain_of) * field_bytes : 0;
  const std::int64_t needed = draft.shared_bytes - unused_gains;
  tile.spare_fields = static_cast<int>(std::min<std::int64_t>((gpu.shared_memory - needed) / field_bytes, 3));
  draft.shared_bytes = needed + tile.spare_fields * field_bytes;
}

std::vector<PlaneRun> find_gain_planes(const Plan& plan, const TileShape& shape, std::vector<TileDraft>& drafts,
                                       int columns) {
  const std::int64_t height = plan.layout.stored.shape().z;
  std::vector<PlaneRun> planes(columns * height);
#pragma omp parallel for schedule(dynamic)
  for (int column = 0; column < columns; ++column) {
    const Index3 origin = drafts[column].tile.origin;
    std::ranges::copy(equal_planes(plan, {origin, origin + shape.size}), planes.begin() + column * height);
  }
  for (std::int64_t k = 0; k < std::ssize(drafts); ++k) drafts[k].tile.first_plane = k % columns * height;
  return planes;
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
    drafts[k] = draft_tile(plan, shape, gpu, place_tile(region, shape, dimensions, places.hi, places.sample(k)));
    if (dimensions == 2) classify_sheet(plan, shape, gpu, places.size() > gpu.multiprocessors, drafts[k]);
  }
  if (dimensions == 3) tiling.gain_planes = find_gain_planes(plan, shape, drafts, places.hi.x * places.hi.y);

  // The cheap tiles fill the gaps at the end of a pass.
  std::ranges::stable_sort(drafts, std::greater{}, &TileDraft::cost);
  const auto rim = std::ranges::stable_partition(drafts, [&](const TileDraft& draft) {
    const Box read = intersection({draft.tile.origin, draft.tile.origin + shape.size}, plan.layout.active);
    return intersection(read, plan.layout.local) == read;
  });
  tiling.interior_tiles = static_cast<int>(drafts.size() - rim.size());
  for (TileDraft& draft : drafts) {
    for (int& start : draft.tile.stage_start) start += static_cast<int>(tiling.features.size());
    tiling.tiles.push_back(draft.tile);
    tiling.features.insert(tiling.features.end(), draft.features.begin(), draft.features.end());
    tiling.shared_bytes = std::max(tiling.shared_bytes, draft.shared_bytes);
    tiling.scratch = std::max(tiling.scratch, draft.scratch);
  }
  return tiling;
}

std::vector<std::vector<Feature>> independent_rounds(const Plan& plan, Stage stage) {
  constexpr std::size_t longest_round = 256;  // bounds the search for a clash
  std::vector<std::vector<Feature>> rounds;
  for (const Feature& feature : plan.features) {
    if (stage_of(feature) != stage) continue;
    const auto clashes = [&](const Feature& other) {
      const bool both_only_read = feature.effect == Effect::record && other.effect == Effect::record;
      return other.component == feature.component && overlap(other.box, feature.box) && !both_only_read;
    };
    if (rounds.empty() || rounds.back().size() == longest_round || std::ranges::any_of(rounds.back(), clashes)) {
      rounds.emplace_back();
    }
    rounds.back().push_back(feature);
  }
  return rounds;
}

}  // namespace fdtd
