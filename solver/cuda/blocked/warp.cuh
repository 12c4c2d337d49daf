#pragma once

#include "solver/physics/pack.hpp"
#include "solver/tiling/gpu_limits.hpp"

// Packs, and how the lanes of a warp pass them around.
namespace fdtd {

template <class Real>
using GpuPack = Pack<Real, pack_bytes / sizeof(Real)>;

inline constexpr unsigned whole_warp = 0xffffffff;

__device__ __forceinline__ int lane_index() { return static_cast<int>(threadIdx.x % warp_size); }

/// The shuffle shows the compiler that a whole warp has this value, so that branches on it cost no reconvergence.
__device__ __forceinline__ int warp_index() {
  return __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
}

__device__ __forceinline__ unsigned shared_address(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

/// The same address in shared memory. After a shuffle the compiler must keep it in a register; otherwise it reads the
/// thread's number again in every step, which is slow.
template <class Value>
__device__ __forceinline__ Value* kept_in_register(Value* shared) {
  return static_cast<Value*>(__cvta_shared_to_generic(__shfl_sync(whole_warp, shared_address(shared), lane_index())));
}

/// The sample beside a pack along x, which is in the neighbouring lane. A warp's end gets a wrong one.
template <class Value>
__device__ __forceinline__ typename Value::Real from_next_lane(const Value& pack, int direction) {
  return direction > 0 ? __shfl_down_sync(whole_warp, pack.lanes[0], 1)
                       : __shfl_up_sync(whole_warp, pack.lanes[Value::width - 1], 1);
}

}  // namespace fdtd
