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

}  // namespace fdtd
