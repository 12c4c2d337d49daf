#pragma once

#include <cstdint>

#include "solver/core/box.hpp"

namespace fdtd {

/// Rows of fields, and of the arrays that the CPU updates by vectors, start and end on multiples of this many samples.
inline constexpr int row_alignment = 16;
/// Those of sources and taps, which only the GPU handles by packs, on multiples of this many.
inline constexpr int pack_alignment = 4;

FDTD_PORTABLE constexpr int round_down(int i, int unit) { return i - (i % unit + unit) % unit; }
FDTD_PORTABLE constexpr int round_up(int i, int unit) { return round_down(i + unit - 1, unit); }

/// A box widened along x to multiples of `unit`.
FDTD_PORTABLE constexpr Box aligned(Box box, int unit) {
  if (box.empty()) return {};
  box.lo.x = round_down(box.lo.x, unit);
  box.hi.x = round_up(box.hi.x, unit);
  return box;
}

/// Where the samples of one or more equal arrays lie in a block of memory, by global indices.
/// A stride of 0 repeats values along its axis.
struct Strides {
  std::int64_t origin = 0;  // the offset that sample (0, 0, 0) has, or would have
  std::int64_t row = 0;
  std::int64_t plane = 0;
  std::int64_t next = 0;  // from one array to the next
  int sample = 1;

  FDTD_PORTABLE constexpr std::int64_t stride(int axis) const { return axis == 0 ? sample : axis == 1 ? row : plane; }
  FDTD_PORTABLE constexpr std::int64_t offset(Index3 at) const {
    return origin + std::int64_t{at.x} * sample + at.y * row + at.z * plane;
  }
  constexpr Strides nth(int array) const { return {origin + array * next, row, plane, next, sample}; }
};

/// Dense arrays over a box, the first of them at offset `start`.
constexpr Strides dense_strides(const Box& box, std::int64_t start = 0) {
  const Index3 n = box.shape();
  Strides array{.row = n.x, .plane = std::int64_t{n.x} * n.y, .next = box.size()};
  array.origin = start - array.offset(box.lo);
  return array;
}

/// Takes room for `count` dense arrays from a block of which `used` samples are taken.
constexpr Strides reserve_arrays(std::int64_t& used, const Box& box, int count = 1) {
  const Strides array = dense_strides(box, used);
  used += count * array.next;
  return array;
}

}  // namespace fdtd
