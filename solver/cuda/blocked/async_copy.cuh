#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/warp.cuh"

// Copies of packs to shared memory, for which a thread need not wait until it has started them all.
namespace fdtd {

/// Writes zeros if the source does not exist.
template <class Value>
__device__ __forceinline__ void copy_or_clear(Value* shared, bool exists, const typename Value::Real* from) {
  if (exists) {
    __pipeline_memcpy_async(shared, from, sizeof(Value));
  } else {
    *shared = Value::all(0);
  }
}

/// For what many threads read, such as the palette.
template <class Value>
__device__ __forceinline__ void copy_through_l1(Value* shared, const typename Value::Real* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(shared_address(shared)), "l"(from) : "memory");
#else
  *shared = Value::load_constant(from);
#endif
}

/// For all that this thread has started.
__device__ __forceinline__ void wait_for_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

}  // namespace fdtd
