#pragma once

/// Marks a function that both the CPU and the GPU run.
#ifdef __CUDACC__
#define FDTD_PORTABLE __host__ __device__ __forceinline__
#else
#define FDTD_PORTABLE [[gnu::always_inline]] inline
#endif
