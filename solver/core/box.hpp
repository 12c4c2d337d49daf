#pragma once

#include <array>
#include <cstdint>

#include "solver/core/portable.hpp"

namespace fdtd {

/// A count of time steps, or the number of one.
using Step = std::int64_t;

/// A position, length or direction, x first.
using Vec3 = std::array<double, 3>;

/// The index of a sample or a count of samples on each axis. One axis fits an int; a product of axes does not.
struct Index3 {
  int x = 0;
  int y = 0;
  int z = 0;

  FDTD_PORTABLE constexpr int& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  FDTD_PORTABLE constexpr int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  FDTD_PORTABLE constexpr Index3 operator+(Index3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  FDTD_PORTABLE constexpr Index3 operator-(Index3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  FDTD_PORTABLE constexpr std::int64_t product() const { return std::int64_t{x} * y * z; }
  bool operator==(const Index3&) const = default;
};

/// `distance` samples along one axis.
FDTD_PORTABLE constexpr Index3 along(int axis, int distance = 1) {
  return {axis == 0 ? distance : 0, axis == 1 ? distance : 0, axis == 2 ? distance : 0};
}

template <class Integer>
FDTD_PORTABLE constexpr Integer ceil_div(Integer count, Integer unit) {
  return (count + unit - 1) / unit;
}

/// The samples from `lo` up to but not including `hi`. On an axis that the model lacks, a box spans [0, 1).
struct Box {
  Index3 lo;
  Index3 hi;

  FDTD_PORTABLE constexpr Index3 shape() const { return hi - lo; }
  FDTD_PORTABLE constexpr bool empty() const { return hi.x <= lo.x || hi.y <= lo.y || hi.z <= lo.z; }
  FDTD_PORTABLE constexpr std::int64_t size() const { return empty() ? 0 : shape().product(); }
  FDTD_PORTABLE constexpr bool contains(Index3 at) const {
    return at.x >= lo.x && at.x < hi.x && at.y >= lo.y && at.y < hi.y && at.z >= lo.z && at.z < hi.z;
  }
  /// The place of a sample in a dense array over this box, x fastest.
  FDTD_PORTABLE constexpr std::int64_t offset(Index3 at) const {
    return (std::int64_t{at.z - lo.z} * (hi.y - lo.y) + (at.y - lo.y)) * (hi.x - lo.x) + (at.x - lo.x);
  }
  /// The inverse of `offset`.
  FDTD_PORTABLE constexpr Index3 sample(std::int64_t offset) const {
    const Index3 n = shape();
    const std::int64_t row = offset / n.x;
    return lo + Index3{static_cast<int>(offset % n.x), static_cast<int>(row % n.y), static_cast<int>(row / n.y)};
  }
  bool operator==(const Box&) const = default;
};

FDTD_PORTABLE constexpr Box intersection(const Box& a, const Box& b) {
  const auto larger = [](int p, int q) { return p > q ? p : q; };
  const auto smaller = [](int p, int q) { return p < q ? p : q; };
  return {{larger(a.lo.x, b.lo.x), larger(a.lo.y, b.lo.y), larger(a.lo.z, b.lo.z)},
          {smaller(a.hi.x, b.hi.x), smaller(a.hi.y, b.hi.y), smaller(a.hi.z, b.hi.z)}};
}

FDTD_PORTABLE constexpr bool overlap(const Box& a, const Box& b) { return !intersection(a, b).empty(); }

/// The smallest box that holds both.
constexpr Box hull(const Box& a, const Box& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  const Box swapped = intersection({a.hi, a.lo}, {b.hi, b.lo});
  return {swapped.hi, swapped.lo};
}

/// Calls `visit(Index3)` for each sample, x fastest.
template <class Visit>
void for_each_sample(const Box& box, Visit&& visit) {
  for (int z = box.lo.z; z < box.hi.z; ++z) {
    for (int y = box.lo.y; y < box.hi.y; ++y) {
      for (int x = box.lo.x; x < box.hi.x; ++x) visit(Index3{x, y, z});
    }
  }
}

}  // namespace fdtd
