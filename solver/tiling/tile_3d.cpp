#include "solver/tiling/tile_3d.hpp"

#include <algorithm>
#include <cmath>

namespace fdtd {
namespace {

// The part of a tile that lies in a face, in whole packs.
Box part_in_face(const Box& computed, const LayerFace& face, int axis, int pack) {
  Box part = computed;
  part.lo[axis] = std::max(part.lo[axis], face.first);
  part.hi[axis] = std::min(part.hi[axis], face.end);
  return aligned(part, pack);
}

FaceRing reserve_ring(int& used, const TileForm3d& form, const Box& computed, const Box& part, int arrays) {
  const Index3 start = part.lo - computed.lo;
  const int lanes = part.shape().x / form.pack;
  const FaceRing ring{used - start.y * lanes - start.x / form.pack, lanes, lanes * part.shape().y};
  used += form.depth * arrays * ring.next;
  return ring;
}

void add_faces(Tile3d& tile, const LayerFaces& faces, const TileForm3d& form) {
  for (int index = 0; index < face_count; ++index) {
    const int axis = face_axis(index);
    const Box part = part_in_face(tile.computed, faces.of[index], axis, form.pack);
    if (part.empty()) continue;
    tile.faces |= 1U << index;
    TileFace& face = tile.of_face[index];
    if ((faces.absorbers >> index & 1) == 0) face.psi = reserve_ring(tile.shared_packs, form, tile.computed, part, 2);
    face.profiles = tile.shared_packs * form.pack - LayerFace::profiles * part.lo[axis];
    tile.shared_packs += LayerFace::profiles * part.shape()[axis] / form.pack;
  }
}

void add_poles(Tile3d& tile, const Plan& plan, const TileForm3d& form, std::span<const std::uint8_t> poles_by_row) {
  const Box& stored = plan.layout.stored;
  Box part = tile.computed;
  std::swap(part.lo.y, part.hi.y);
  for (int y = std::max(tile.computed.lo.y, stored.lo.y); y < std::min(tile.computed.hi.y, stored.hi.y); ++y) {
    const int poles = poles_by_row[y - stored.lo.y];
    if (poles == 0) continue;
    tile.poles = std::max(tile.poles, poles);
    part.lo.y = std::min(part.lo.y, y);
    part.hi.y = y + 1;
  }
  if (tile.poles == 0) return;
  PoleRing& ring = tile.pole_ring;
  int& used = ring.is_shared ? tile.shared_packs : tile.scratch_packs;
  ring.origin = used;
  ring.first_thread = (part.lo.y - tile.computed.lo.y) * form.lanes;
  ring.threads = part.shape().y * form.lanes;
  ring.arrays = tile.poles * plan.media.format.state_rows_per_pole();
  used += form.depth * ring.arrays * round_up(ring.threads, PoleRing::group);
}

}  // namespace

Tile3d lay_out_tile(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Box& computed, int threads,
                    std::span<const std::uint8_t> poles_by_row, bool poles_are_shared) {
  Tile3d tile{.computed = computed,
              .threads = threads,
              .pole_ring = {.is_shared = poles_are_shared},
              .arriving_bricks = form.reserved_packs + field_packs(form.depth) * threads};
  tile.stretches = tile.arriving_bricks + threads * brick_bytes(media_of(plan)) / pack_bytes;
  tile.shared_packs = tile.stretches;
  if (media_of(plan) == Media3d::any)
    tile.shared_packs += 2 * (widest_tile_3d + ceil_div(computed.shape().z, form.pack));
  add_faces(tile, faces, form);
  if (!poles_by_row.empty()) add_poles(tile, plan, form, poles_by_row);
  return tile;
}

PlaneRange find_repeating_planes(const Plan& plan, const Tile3d& tile) {
  const Box box = aligned(intersection(tile.computed, plan.layout.stored), brick_length);
  const auto repeats = [&](int z) {
    for (Index3 at{0, box.lo.y, z}; at.y < box.hi.y; ++at.y) {
      for (at.x = box.lo.x; at.x < box.hi.x; at.x += brick_length) {
        if (plan.brick_at(at).entry() != plan.brick_at(at - along(2, 1)).entry()) return false;
      }
    }
    return true;
  };
  PlaneRange longest;
  for (int first = std::max(tile.owned.lo.z, box.lo.z) + 1, z = first; z < box.hi.z; ++z) {
    if (!repeats(z)) first = z + 1;
    if (z + 1 - first > longest.end - longest.first) longest = {first, z + 1};
  }
  return longest;
}

// Stepping and the trips through main memory overlap, so the slower of the two counts most. A tile has too few warps to
// hide latencies, and so a step takes about as long for any number of threads. The constants are fitted to the times of
// single tiles on an H100.
double tile_cycles(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Tile3d& tile) {
  constexpr double of_turn = 2000;
  constexpr double of_step = 220;
  constexpr double of_step_with_state = 730;
  constexpr double of_sources_and_taps = 300;
  constexpr double of_pole_array = 20;
  constexpr double of_pole_among_many = 850;  // more than two take the general loop
  constexpr Vec3 of_face{650, 290, 145};
  constexpr double of_pack_read = 0.48;
  constexpr double of_row_read = 53;  // its ends are read in part
  constexpr double of_pack_written = 1.24;
  // Threads copy these in short pieces, which costs more than the fields' boxes.
  constexpr double pole_array_weight = 1.66;
  constexpr double cpml_array_weight = 2.2;

  const Index3 size = tile.computed.shape();
  const PoleRing& ring = tile.pole_ring;
  const double pole_arrays = static_cast<double>(ring.arrays) * ring.threads / tile.threads;
  double arrays = 6 + pole_array_weight * pole_arrays * (ring.is_shared ? 1 : form.depth);
  double step = of_step + of_pole_array * ring.arrays + (tile.poles > 2 ? of_pole_among_many * tile.poles : 0);
  if (may_lose(media_of(plan)) || tile.faces != 0 || !tile.features.empty()) step += of_step_with_state;
  if (!tile.features.empty()) step += of_sources_and_taps;
  for (int index = 0; index < face_count; ++index) {
    if ((tile.faces >> index & 1) == 0) continue;
    const int axis = face_axis(index);
    const double share =
        static_cast<double>(part_in_face(tile.computed, faces.of[index], axis, form.pack).shape()[axis]) / size[axis];
    arrays += 2 * cpml_array_weight * share;
    step += of_face[axis] * (axis == 2 ? share : 1);
  }
  const double turns = size.z - 1;
  const double stepping = turns * of_turn + (size.z - form.depth) * form.depth * step;
  const double packs_written = static_cast<double>(tile.owned.size()) / form.pack;
  const double moving =
      arrays * (turns * tile.threads * of_pack_read + packs_written * of_pack_written) + turns * size.y * of_row_read;
  return std::hypot(stepping, moving);
}

}  // namespace fdtd
