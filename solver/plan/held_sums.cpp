#include "solver/plan/held_sums.hpp"

#include <array>

namespace fdtd {
namespace {

// Consecutive indices along an axis, whose images are consecutive too.
struct SlotRun {
  int first = 0;
  int count = 1;
  Image image;        // of the first
  int direction = 1;  // in which the images follow each other
};

std::vector<SlotRun> runs_into(const Grid& grid, const Tap& tap, const Box& piece, int axis) {
  std::vector<SlotRun> runs;
  for (int i = tap.box.lo[axis]; i < tap.box.hi[axis]; ++i) {
    const Image image = grid.image(tap.component, axis, i);
    if (image.index < piece.lo[axis] || image.index >= piece.hi[axis]) continue;
    if (!runs.empty()) {
      SlotRun& run = runs.back();
      if (run.count == 1) run.direction = image.index < run.image.index ? -1 : 1;
      const bool follows = i == run.first + run.count && image.index == run.image.index + run.direction * run.count;
      if (follows && image.sign == run.image.sign) {
        ++run.count;
        continue;
      }
    }
    runs.push_back({.first = i, .image = image});
  }
  return runs;
}

HeldSums held_block(const Strides& piece, const SlotRun& x, const SlotRun& y, const SlotRun& z) {
  const Index3 first{x.first, y.first, z.first};
  Strides slots{.row = y.direction * piece.row, .plane = z.direction * piece.plane, .sample = x.direction};
  slots.origin = piece.offset({x.image.index, y.image.index, z.image.index}) - slots.offset(first);
  return {{first, first + Index3{x.count, y.count, z.count}}, slots, x.image.sign * y.image.sign * z.image.sign};
}

// The least part of `box` that has the samples at the offsets from `first` to `last`.
Box samples_between(Box box, std::int64_t first, std::int64_t last) {
  const Index3 from = box.sample(first);
  const Index3 to = box.sample(last);
  for (int axis = 2; axis >= 0; --axis) {
    box.lo[axis] = from[axis];
    box.hi[axis] = to[axis] + 1;
    if (from[axis] != to[axis]) break;
  }
  return box;
}

}  // namespace

std::vector<HeldSums> held_sums(const Grid& grid, const TapStore& store) {
  std::vector<HeldSums> held;
  for (const TapPiece& piece : store.pieces) {
    std::array<std::vector<SlotRun>, 3> runs;
    for (int axis = 0; axis < 3; ++axis) runs[axis] = runs_into(grid, store.tap, piece.box, axis);
    for (const SlotRun& z : runs[2]) {
      for (const SlotRun& y : runs[1]) {
        for (const SlotRun& x : runs[0]) held.push_back(held_block(piece.slots, x, y, z));
      }
    }
  }
  return held;
}

std::vector<Box> samples_in_range(const Box& box, IndexRange range) {
  if (range.count >= box.size()) return {box};
  const std::int64_t first = range.first % box.size();
  const std::int64_t last = (range.end() - 1) % box.size();
  if (first <= last) return {samples_between(box, first, last)};
  return {samples_between(box, first, box.size() - 1), samples_between(box, 0, last)};
}

}  // namespace fdtd
