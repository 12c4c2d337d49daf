#include "solver/tiling/uniformity.hpp"

#include <algorithm>

namespace fdtd {

bool has_uniform_gains(const Plan& plan, const Box& box) {
  if (intersection(box, plan.layout.stored) != box) return false;
  std::int64_t known_entry = -1;  // one that has those gains in all its lanes
  for (Index3 at = box.lo; at.y < box.hi.y; ++at.y) {
    for (at.x = box.lo.x; at.x < box.hi.x;) {
      const int end = std::min(round_down(at.x, brick_length) + brick_length, box.hi.x);
      const std::int64_t entry = plan.brick_at(at).entry();
      for (int slot = 0; entry != known_entry && slot < plan.media.format.gains; ++slot) {
        for (Index3 sample = at; sample.x < end; ++sample.x) {
          if (plan.coefficient(sample, slot) != plan.coefficient(box.lo, slot)) return false;
        }
      }
      if (end - at.x == brick_length) known_entry = entry;
      at.x = end;
    }
  }
  return true;
}

LossyBricks count_lossy_bricks(const Plan& plan, const Box& box) {
  const Box bricks = intersection(aligned(box, brick_length), plan.layout.stored);
  LossyBricks lossy;
  for (Index3 at = bricks.lo; plan.media.is_lossy && at.y < bricks.hi.y; ++at.y) {
    for (at.x = bricks.lo.x; at.x < bricks.hi.x; at.x += brick_length) {
      lossy.count += plan.brick_at(at).is_lossy() ? 1 : 0;
      lossy.most_poles = std::max(lossy.most_poles, plan.brick_at(at).poles());
    }
  }
  return lossy;
}

}  // namespace fdtd
