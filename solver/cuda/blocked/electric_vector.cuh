#pragma once

#include "solver/cuda/blocked/warp.cuh"
#include "solver/plan/bricks.hpp"

namespace fdtd {

/// The three components of E at a pack, as one wide value. They relax together, and so wait for memory together.
template <class Real>
struct ElectricVector {
  using Part = GpuPack<Real>;
  using Value = Pack<Real, 3 * Part::width>;

  Part* parts;

  template <class PartOf>
  __device__ __forceinline__ static Value join(const PartOf& part_of) {
    const Part all[] = {part_of(0), part_of(1), part_of(2)};
    return Value::generate([&](int i) { return all[i / Part::width].lanes[i % Part::width]; });
  }
  __device__ __forceinline__ static Part part(const Value& value, int axis) {
    return Part::generate([&](int i) { return value.lanes[axis * Part::width + i]; });
  }

  __device__ Value field(Component /*c*/) const {
    return join([&](int axis) { return parts[axis]; });
  }
  __device__ void set(Component /*c*/, const Value& value) {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) parts[axis] = part(value, axis);
  }
};

}  // namespace fdtd
