#include "solver/plan/held_sums.hpp"

#include <algorithm>

#include "solver/lattice/images.hpp"

namespace fdtd {

HeldSums held_sums(const Grid& grid, const TapStore& store, IndexRange range) {
  const Box& box = store.tap.box;
  HeldSums held;
  for (std::int64_t sum = range.first; sum < range.end();) {
    // The samples on a wall and beyond it go one by one, each as its image.
    const Index3 at = box.sample(sum % box.size());
    const int in_line = at.x > 0 && at.x < grid.cells.x ? std::min(box.hi.x, grid.cells.x) - at.x : 1;
    const auto count = static_cast<int>(std::min<std::int64_t>(in_line, range.end() - sum));
    const SampleImage image = image_of(grid, store.tap.component, at);
    for (const TapPiece& piece : store.pieces) {
      const Box common = intersection(piece.box, {image.at, image.at + Index3{count, 1, 1}});
      if (common.empty()) continue;
      held.runs.push_back({sum - range.first + common.lo.x - image.at.x,
                           sum / box.size() * store.slots + piece.slots.offset(common.lo), common.shape().x,
                           image.sign});
    }
    sum += count;
  }
  if (held.runs.empty()) return held;

  held.window.first = std::ranges::min(held.runs, {}, &HeldSums::Run::in_window).in_window;
  for (HeldSums::Run& run : held.runs) {
    run.in_window -= held.window.first;
    held.window.count = std::max(held.window.count, run.in_window + run.count);
  }
  return held;
}

}  // namespace fdtd
