#pragma once

#include <bit>
#include <cstring>

#include "solver/cuda/blocked/warp.cuh"
#include "solver/plan/bricks.hpp"

// Loads and stores of packs that pass the L1 cache by. Shared memory leaves little of it, and tasks and spilt
// registers need that.
namespace fdtd {

template <class Value>
__device__ __forceinline__ Value stream_in(bool condition, const typename Value::Real* from) {
  static_assert(sizeof(Value) == sizeof(int4));
  int4 bits{};
  if (condition) {
    asm volatile("ld.global.L1::no_allocate.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                 : "l"(from));
  }
  Value value;
  memcpy(&value, &bits, sizeof(Value));
  return value;
}

template <class Value>
__device__ __forceinline__ void stream_out(const Value& value, typename Value::Real* to) {
  int4 bits;
  memcpy(&bits, &value, sizeof(Value));
  asm volatile("st.global.L1::no_allocate.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(bits.x), "r"(bits.y),
               "r"(bits.z), "r"(bits.w));
}

__device__ __forceinline__ Brick stream_brick(const Brick* from) {
  std::uint64_t bits = 0;
  asm volatile("ld.global.nc.L1::no_allocate.b64 %0, [%1];" : "=l"(bits) : "l"(from));
  return std::bit_cast<Brick>(bits);
}

__device__ inline void prefetch_to_l2(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

}  // namespace fdtd
