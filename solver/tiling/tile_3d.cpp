#include "solver/tiling/tile_3d.hpp"

#include <algorithm>

namespace fdtd {
namespace {

// The part of a tile that lies in a face, in whole packs.
Box part_in_face(const Box& computed, const LayerFace& face, int axis, int pack) {
  Box part = computed;
  part.lo[axis] = std::max(part.lo[axis], face.first);
  part.hi[axis] = std::min(part.hi[axis], face.end);
  return aligned(part, pack);
}

Ring reserve_ring(int& used, const TileForm3d& form, const Box& computed, const Box& part, int arrays) {
  const Index3 start = part.lo - computed.lo;
  const int lanes = part.shape().x / form.pack;
  const Ring ring{used - start.y * lanes - start.x / form.pack, lanes, lanes * part.shape().y};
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
    face.profile = tile.shared_packs * form.pack - part.lo[axis];
    face.profile_next = static_cast<short>(round_up(part.shape()[axis], form.pack));
    tile.shared_packs += LayerFace::profiles * face.profile_next / form.pack;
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
  tile.pole_ring = reserve_ring(tile.poles_are_shared ? tile.shared_packs : tile.scratch_packs, form, tile.computed,
                                part, tile.poles * plan.media.format.state_rows_per_pole());
}

}  // namespace

Tile3d lay_out_tile(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Box& computed, int threads,
                    std::span<const std::uint8_t> poles_by_row, bool poles_are_shared) {
  Tile3d tile{.computed = computed,
              .threads = threads,
              .poles_are_shared = poles_are_shared,
              .shared_packs = form.reserved_packs + field_packs(form.depth) * threads};
  add_faces(tile, faces, form);
  if (!poles_by_row.empty()) add_poles(tile, plan, form, poles_by_row);
  return tile;
}

// The unit is one step of the plain update on one thread. The constants are fitted to timings on an H100.
double tile_cycles(const Plan& plan, const LayerFaces& faces, const TileForm3d& form, const Tile3d& tile) {
  constexpr double cycles_a_unit = 0.9;
  constexpr double trip_of_array = 8.0 / 6;  // through main memory and back
  constexpr double step_of_pole = 0.6;
  constexpr double step_of_face = 0.25;
  constexpr double step_latency = 200;  // as if a plane had this many more threads
  constexpr double row_overhead = 2;    // likewise for each row, whose ends are read in part

  const Index3 size = tile.computed.shape();
  const double share_with_poles = static_cast<double>(tile.pole_ring.next) / tile.threads;
  const double pole_arrays = tile.poles * plan.media.format.state_rows_per_pole() * share_with_poles;
  double arrays = 6 + pole_arrays * (tile.poles_are_shared ? 1 : form.depth);
  double step = 1 + step_of_pole * tile.poles;
  for (int index = 0; index < face_count; ++index) {
    if ((tile.faces >> index & 1) == 0) continue;
    const int axis = face_axis(index);
    const double share =
        static_cast<double>(part_in_face(tile.computed, faces.of[index], axis, form.pack).shape()[axis]) / size[axis];
    arrays += 2 * share;
    step += step_of_face * (axis == 2 ? share : 1);
  }
  const double moving = (tile.threads + row_overhead * size.y) * trip_of_array * arrays;
  const double stepping = (tile.threads + step_latency) * step * form.depth;
  return cycles_a_unit * size.z * (moving + stepping);
}

}  // namespace fdtd
