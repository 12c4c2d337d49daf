#pragma once

// FDTD_PORTABLE marks a function that both the CPU and the GPU run. FDTD_UNROLL unrolls a loop of constant length.
#ifdef __CUDACC__
#define FDTD_PORTABLE __host__ __device__ __forceinline__
#else
#define FDTD_PORTABLE [[gnu::always_inline]] inline
#endif

// For lambdas. Left to itself, GCC compiles some without the wide vectors, and each fused operation becomes a call.
#define FDTD_ALWAYS_INLINE __attribute__((always_inline))

#if defined(__CUDA_ARCH__)
#define FDTD_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FDTD_UNROLL
#else
#define FDTD_UNROLL _Pragma("GCC unroll 16")
#endif
