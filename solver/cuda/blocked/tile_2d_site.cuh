#pragma once

#include <bit>

#include "solver/cuda/blocked/warp.cuh"
#include "solver/stepping/pass.hpp"

// How a thread of the 2D cuda/blocked holds its part of a tile.
namespace fdtd {

/// Some of a thread's rows, one bit each.
struct RowSpan {
  unsigned mask = 0;

  __device__ bool has(int row) const { return (mask >> row & 1) != 0; }
  __device__ RowSpan operator&(RowSpan other) const { return {mask & other.mask}; }
};

/// The rows in which a thread's pack meets a box. `first` is its pack in the first row.
template <class Value, int Rows>
__device__ __forceinline__ RowSpan rows_meeting(const Box& box, Index3 first) {
  const auto rows_below = [&](int y) { return (1U << min(max(y - first.y, 0), Rows)) - 1; };
  const bool is_beside = max(box.lo.x - first.x - Value::width, first.x - box.hi.x) >= 0;
  return {is_beside ? 0 : rows_below(box.hi.y) & ~rows_below(box.lo.y)};
}

/// As a constant, so that the loads of all rows can go ahead of the stores between them.
template <class Real>
__device__ __forceinline__ Brick load_brick(const MediaView<Real>& media, std::int64_t offset) {
  const auto* bricks = reinterpret_cast<const unsigned long long*>(media.bricks);
  return std::bit_cast<Brick>(__ldg(bricks + static_cast<std::uint64_t>(offset) / brick_length));
}

/// Which gains are read from shared memory. The others are the same all over the tile.
enum class VaryingGains : std::uint8_t { none, electric, all };

/// One pack in each of `Rows` rows, in registers. The lanes of a warp lie along x, and the warps of a block along y.
template <class Real, int Rows>
struct Tile2dRegisters {
  using Value = GpuPack<Real>;

  Value fields[3][Rows];
  Value beyond;  // the neighbouring warp's row of the one component that this half-step differences along y
  Real uniform_gains[3];
  // In shared memory: [warp][gain slot][row][lane]. Uniform ones are [row][gain slot], the same for all threads.
  Value* first_gain;
  int gain_pitch;

  __device__ Value& gain(int slot, int row) const { return (first_gain + slot * gain_pitch)[row * warp_size]; }
};

template <Model M, class Real, int Rows>
struct Tile2dSite {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  Tile2dRegisters<Real, Rows>& registers;
  int row = 0;
  VaryingGains varying = VaryingGains::none;

  __device__ Value field(Component c) const { return registers.fields[slot_of(M, c)][row]; }
  __device__ void set(Component c, const Value& value) { registers.fields[slot_of(M, c)][row] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    if (axis == 0) return field(c).shifted(direction, from_next_lane(field(c), direction));
    const int next = row + direction;
    if (next < 0 || next == Rows) return registers.beyond;
    return registers.fields[slot_of(M, c)][next];
  }

  __device__ Value gain(Component c) const {
    if (varying == VaryingGains::all || (varying == VaryingGains::electric && is_electric(c))) {
      return registers.gain(gain_slot(M, c), row);
    }
    return Value::all(registers.uniform_gains[slot_of(M, c)]);
  }
};

/// A site of either 2D kernel on a graded grid.
template <class Site>
struct Graded2dSite : Site {
  using Value = typename Site::Value;

  Value along_x;
  const typename Value::Real* along_y;  // by row

  __device__ Value stretch(Component /*c*/, int axis) const {
    return axis == 0 ? along_x : Value::all(along_y[this->row]);
  }
};

/// `site` as the update of half H needs it. `first` is the thread's pack in its first row, which may lie beyond
/// `region`.
template <bool IsGraded, Half H, class Site>
__device__ __forceinline__ auto site_for_update(const Site& site, const Box& region, Index3 first) {
  if constexpr (IsGraded) {
    using Value = typename Site::Value;
    const auto& factors = site.pass.stretch[index_of(H)];
    const int x = min(max(first.x, region.lo.x), region.hi.x - Value::width);
    return Graded2dSite<Site>{site, Value::load(factors[0] + x), factors[1] + min(first.y, region.hi.y)};
  } else {
    return site;
  }
}

}  // namespace fdtd
