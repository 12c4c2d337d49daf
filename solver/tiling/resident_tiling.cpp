#include "solver/tiling/resident_tiling.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include "solver/plan/ghosts.hpp"
#include "solver/tiling/tiling.hpp"

namespace fdtd {
namespace {

/// Adds one tile to a tiling.
class ResidentTileBuilder {
 public:
  ResidentTileBuilder(const Plan& plan, const GpuLimits& gpu, const Tile& placed, ResidentTiling& tiling)
      : plan_(plan),
        shape_(tiling.shape),
        tiling_(tiling),
        tile_{.origin = placed.origin, .owned = placed.owned},
        whole_{placed.origin, placed.origin + shape_.size},
        memory_(shape_.shared_bytes, gpu) {}

  /// Returns whether it fits in shared memory.
  bool add(const std::vector<GhostBlock>& ghosts) {
    find_kept();
    add_profiles();
    add_threads();
    for (const GhostBlock& block : ghosts) add_ghosts(block);

    LossArrays losses;
    tile_.losses = list_losses(plan_, shape_, tile_.origin, 0, memory_, losses);
    tiling_.losses.append(losses, tile_.losses);
    tiling_.tiles.push_back(tile_);
    tiling_.shared_bytes = std::max(tiling_.shared_bytes, memory_.shared_bytes());
    return memory_.scratch_packs() == 0 && (tile_.losses.count == 0 || tile_.losses.local_tables.is_shared);
  }

 private:
  void find_kept() {
    const Index3 cells = plan_.grid().cells;
    tile_.kept = intersection(tile_.owned, {{}, {round_down(cells.x, shape_.pack), cells.y, 1}});
    // A wall's deepest image is one sample further in than a neighbour's halo.
    const Index3 rim{round_up(shape_.depth + 1, shape_.pack), shape_.depth + 1, 0};
    tile_.hidden = {tile_.kept.lo + rim, tile_.kept.hi - rim};
  }

  void add_profiles() {
    const int samples = LayerProfile::length * (shape_.size.x + shape_.size.y);
    tile_.local_profiles = memory_.take(ceil_div(samples, shape_.pack)).first_pack;
    const auto start = std::ssize(tiling_.profiles);
    tiling_.profiles.resize(start + samples);
    for (const Feature& layer : plan_.features) {
      if (!layer.is_in_layer()) continue;
      if (layer.effect == Effect::damp) {
        copy_profile(layer, 0, LayerProfile::loss(layer.half()), &tiling_.profiles[start]);
      } else {
        for (const int k : {0, 1})
          copy_profile(layer, k, LayerProfile::cpml(layer.half()) + k, &tiling_.profiles[start]);
      }
    }
  }

  void copy_profile(const Feature& layer, int table, int k, double* profiles) const {
    const int axis = layer.axis;
    const int width = axis == 0 ? shape_.pack : 1;
    double* of_axis = profiles + (axis == 0 ? 0 : LayerProfile::length * shape_.size.x);
    const Box met = intersection(layer.box, whole_);
    for (Index3 at = met.lo; !met.empty() && at[axis] < met.hi[axis]; ++at[axis]) {
      const int index = at[axis] - tile_.origin[axis];
      of_axis[(index / width * LayerProfile::length + k) * width + index % width] = with_precision(
          plan_.precision,
          [&]<class Real>(Real) -> double { return plan_.tables.as<Real>()[layer.table.nth(table).offset(at)]; });
    }
  }

  void add_threads() {
    std::vector<Feature> near;
    std::ranges::copy_if(plan_.features, std::back_inserter(near),
                         [&](const Feature& feature) { return overlap(feature.box, whole_); });
    std::vector<ResidentThread> threads(shape_.threads);
    tile_.first_contact = static_cast<int>(tiling_.contacts.size());
    for (int index = 0; index < shape_.threads; ++index) {
      ResidentThread& thread = threads[index];
      for (int group = 0; group < 3; ++group) {
        thread.contacts[group] = static_cast<std::uint16_t>(tile_.contacts);
        for (const Feature& feature : near) {
          const bool is_tap = feature.effect == Effect::record;
          if (!feature.is_in_layer() && group == (is_tap ? 2 : index_of(feature.half()))) add_contact(feature, index);
        }
      }
      thread.contacts[3] = static_cast<std::uint16_t>(tile_.contacts);
      thread.damps = is_in_layer(near, index, Effect::damp, 0) || is_in_layer(near, index, Effect::damp, 1);
    }
    for (const int axis : {0, 1}) reserve_cpml(near, axis, threads);
    tile_.local_contacts = memory_.take(std::int64_t{tile_.contacts} * int{sizeof(Contact) / pack_bytes}).first_pack;
    reserve_inboxes();
    tiling_.threads.insert(tiling_.threads.end(), threads.begin(), threads.end());
  }

  /// The samples that a thread holds, or would hold if it were not one of those that only fill up the last warp.
  Box box_of(int thread) const {
    const Index3 first{thread % shape_.lanes() * shape_.pack, thread / shape_.lanes() * shape_.rows, 0};
    return {tile_.origin + first, tile_.origin + first + Index3{shape_.pack, shape_.rows, 1}};
  }

  bool is_in_layer(const std::vector<Feature>& near, int thread, Effect effect, int axis) const {
    return std::ranges::any_of(near, [&](const Feature& layer) {
      return layer.effect == effect && layer.axis == axis && overlap(layer.box, intersection(box_of(thread), whole_));
    });
  }

  void add_contact(const Feature& feature, int thread) {
    const Box held = box_of(thread);
    const Box met =
        intersection(intersection(feature.box, held), feature.effect == Effect::record ? tile_.owned : whole_);
    if (met.empty()) return;
    const unsigned rows = ((1U << met.shape().y) - 1) << (met.lo.y - held.lo.y);
    tiling_.contacts.push_back({.offset = feature.table.offset(held.lo),
                                .row_pitch = static_cast<int>(feature.table.row),
                                .next = static_cast<int>(feature.table.next),
                                .every = feature.every,
                                .inbox = feature.effect == Effect::drive ? inbox_packs_ : 0,
                                .packs = rows << 8 * slot_of(plan_.model(), feature.component)});
    ++tile_.contacts;
    if (feature.effect == Effect::drive) inbox_packs_ += shape_.rows + 1;
  }

  void reserve_inboxes() {
    const int first = memory_.take(inbox_packs_).first_pack;
    for (Contact& contact : std::span(tiling_.contacts).subspan(tile_.first_contact)) contact.inbox += first;
  }

  void reserve_cpml(const std::vector<Feature>& near, int axis, std::vector<ResidentThread>& threads) {
    std::vector<int> inside;
    for (int thread = 0; thread < shape_.threads; ++thread) {
      if (is_in_layer(near, thread, Effect::absorb, axis)) inside.push_back(thread);
    }
    int next = memory_.take(std::ssize(inside) * cpml_state_packs(shape_.rows)).first_pack;
    for (const int thread : inside) {
      threads[thread].cpml_state[axis] = static_cast<std::uint16_t>(next);
      next += cpml_state_packs(shape_.rows);
    }
  }

  void add_ghosts(const GhostBlock& block) {
    const MediaView<float> media = plan_.media.view<float>();
    if (tile_.ghosts == 0) tile_.first_ghost = static_cast<int>(tiling_.ghosts.size());
    for_each_sample(intersection(block.box, whole_), [&](Index3 at) {
      const auto ghost = static_cast<int>(media.locate(block.variable, block.ghosts.offset(at)));
      const auto image = static_cast<int>(media.locate(block.variable, block.images.offset(at)));
      if (ghost < 0) return;
      tiling_.ghosts.push_back(image < 0 ? GhostCopy{ghost} : GhostCopy{ghost, image, block.sign});
      ++tile_.ghosts;
    });
  }

  const Plan& plan_;
  const TileShape& shape_;
  ResidentTiling& tiling_;
  ResidentTile tile_;
  Box whole_;
  LocalMemory memory_;
  int inbox_packs_ = 0;
};

// Returns false if two faces share a pack, which has room for the state of only one.
bool find_cpml_arrays(const Plan& plan, ResidentTiling& tiling) {
  for (const Feature& layer : plan.features) {
    if (layer.effect != Effect::absorb) continue;
    auto& [one, other] = tiling.cpml[index_of(layer.half())][layer.axis];
    CpmlArray& vacant = one.box.empty() ? one : other;  // GCC 12 miscompiles a braced list assigned straight to a `?:`
    vacant = {aligned(layer.box, tiling.shape.pack), layer.state};
    if (overlap(one.box, other.box)) return false;
  }
  return true;
}

std::optional<ResidentTiling> tile_with(const Plan& plan, const GpuLimits& gpu, const TileShape& shape) {
  ResidentTiling tiling{.shape = shape};
  if (!find_cpml_arrays(plan, tiling)) return std::nullopt;
  const std::vector<GhostBlock> ghosts = ghost_blocks(plan, shape.depth);
  const Box places{{}, tile_counts(plan, shape)};
  for (int k = 0; k < places.size(); ++k) {
    const Tile placed = place_tile(tiled_region(plan, shape), shape, 2, places.hi, places.sample(k));
    if (!ResidentTileBuilder(plan, gpu, placed, tiling).add(ghosts)) return std::nullopt;
  }
  return tiling;
}

// With only fields to move, and enough of them, a new launch costs less than the tiles' wait for each other.
bool streams_faster(const Plan& plan, const GpuLimits& gpu) {
  constexpr std::int64_t most_samples = 1000;  // for each multiprocessor
  const bool is_bare =
      plan.features.empty() && !plan.media.is_lossy && !plan.is_stretched() && plan.layout.active == plan.layout.owned;
  return is_bare && plan.layout.active.size() > most_samples * gpu.multiprocessors;
}

}  // namespace

std::optional<ResidentTiling> make_resident_tiling(const Plan& plan, const GpuLimits& gpu) {
  if (!gpu.may_stay_resident || plan.grid().dimensions() != 2 || plan.share.ranks > 1) return std::nullopt;
  if (streams_faster(plan, gpu)) return std::nullopt;
  for (const TileShape& shape : resident_shapes(plan, gpu)) {
    if (auto tiling = tile_with(plan, gpu, shape)) return tiling;
  }
  return std::nullopt;
}

}  // namespace fdtd
