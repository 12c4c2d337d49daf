#include "solver/tiling/filling.hpp"

namespace fdtd {
namespace {

bool has_same_tables(const Plan& plan, int poles, unsigned first, unsigned second) {
  return with_precision(plan.precision, [&]<class Real>(Real) {
    const Real* palette = plan.media.palette.as<Real>();
    for (int k = 0; k < RelaxTables::count(poles); ++k) {
      if (palette[first + k * brick_length] != palette[second + k * brick_length]) return false;
    }
    return true;
  });
}

bool is_same_medium(const Plan& plan, const CommonMedium& a, const CommonMedium& b) {
  for (int slot = 0; slot < plan.media.format.components; ++slot) {
    if (a.poles != b.poles || !has_same_tables(plan, a.poles, a.tables[slot], b.tables[slot])) return false;
  }
  return true;
}

// Whether the brick that starts at `at` has only metal and `medium`. That takes from it the tables that it lacks.
bool is_of_medium(const Plan& plan, Index3 at, CommonMedium& medium) {
  const Brick brick = plan.brick_at(at);
  if (brick.is_lossy() && medium.tables[0] == 0 && medium.tables[1] == 0) medium.poles = brick.poles();
  if (brick.is_lossy() && (brick.poles() != medium.poles || brick.poles() > 1)) return false;
  for (int slot = 0; slot < plan.media.format.components; ++slot) {
    for (int lane = 0; lane < brick_length; ++lane) {
      if (plan.coefficient(at + along(0, lane), slot) == 0) continue;
      if (!brick.is_lossy()) return false;
      const unsigned tables = (brick.entry() + plan.media.format.table_row(slot, medium.poles)) * brick_length + lane;
      if (medium.tables[slot] == 0) medium.tables[slot] = tables;
      if (!has_same_tables(plan, medium.poles, medium.tables[slot], tables)) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<CommonMedium> common_medium(const Plan& plan, const Box& box) {
  const Box bricks = intersection(aligned(box, brick_length), plan.layout.stored);
  CommonMedium medium;
  unsigned known_entry = 0;  // at first, that of metal
  for (Index3 at = bricks.lo; at.y < bricks.hi.y; ++at.y) {
    for (at.x = bricks.lo.x; at.x < bricks.hi.x; at.x += brick_length) {
      const unsigned entry = plan.brick_at(at).entry();
      if (entry != known_entry && !is_of_medium(plan, at, medium)) return std::nullopt;
      known_entry = entry;
    }
  }
  if (medium.tables[0] == 0 || medium.tables[plan.media.format.components - 1] == 0) return std::nullopt;
  return medium;
}

Filling find_filling(const Plan& plan, const TileShape& shape, Index3 origin, LocalMemory& memory) {
  const BrickFormat& format = plan.media.format;
  Filling filling;
  int packs = 0;
  for (int warp = 0; plan.media.is_lossy && warp < shape.threads / warp_size; ++warp) {
    const Index3 first = origin + along(1, warp * shape.rows);
    const std::optional<CommonMedium> medium =
        common_medium(plan, {first, first + Index3{shape.size.x, shape.rows, 1}});
    if (!medium || (filling.warps != 0 && !is_same_medium(plan, *medium, filling.medium))) continue;
    filling.medium = *medium;
    filling.packs_a_warp = filled_warp_packs(shape.rows, medium->poles * format.state_rows_per_pole());
    if (!memory.has_room_for(packs + filling.packs_a_warp)) break;
    packs += filling.packs_a_warp;
    filling.warps |= 1U << warp;
  }
  filling.first_pack = memory.take(packs).first_pack;
  return filling;
}

}  // namespace fdtd
