#pragma once

#include "solver/cuda/machine.cuh"

// On small grids a pass is as short as a launch, so a launch overlaps the pass before, where the GPU can do that.
namespace fdtd {

/// What a kernel's own variables may take of a block's shared memory.
inline constexpr int static_shared_bytes = 1024;

/// Lets the next pass set itself up during this one.
__device__ inline void admit_next_pass() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Waits until the last pass has stored everything. Before that, a block may read only what no pass writes.
__device__ inline void follow_last_pass() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Launches one kernel, pass after pass.
template <class... Arguments>
class PassLauncher {
 public:
  using Kernel = void (*)(Arguments...);

  PassLauncher() = default;
  PassLauncher(const Gpu& gpu, Kernel kernel, int threads, std::int64_t shared_bytes)
      : kernel_(kernel),
        launch_{.blockDim = dim3(threads),
                .dynamicSmemBytes = static_cast<std::size_t>(shared_bytes),
                .stream = gpu.stream()} {
    const auto most_shared = static_cast<int>(gpu_in_use().shared_memory - static_shared_bytes);
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared),
               "reserving shared memory");
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    is_for_hopper_ = attributes.ptxVersion >= 90;
  }

  /// Only code compiled for Hopper or later uses the copy engine, and waits for the pass before by itself.
  bool is_for_hopper() const { return is_for_hopper_; }

  /// The kernel must call `follow_last_pass`.
  void launch(int blocks, const Arguments&... arguments) const {
    cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = is_for_hopper_ ? 1 : 0;
    launch_with(overlap, blocks, arguments...);
  }

  /// For a kernel whose blocks wait for each other: all run at once, or the launch fails.
  void launch_together(int blocks, const Arguments&... arguments) const {
    cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative};
    together.val.cooperative = 1;
    launch_with(together, blocks, arguments...);
  }

 private:
  void launch_with(cudaLaunchAttribute& attribute, int blocks, const Arguments&... arguments) const {
    cudaLaunchConfig_t launch = launch_;
    launch.gridDim = blocks;
    launch.attrs = &attribute;
    launch.numAttrs = 1;
    check_cuda(cudaLaunchKernelEx(&launch, kernel_, arguments...), "launching a kernel");
  }

  Kernel kernel_ = nullptr;
  cudaLaunchConfig_t launch_{};
  bool is_for_hopper_ = false;
};

}  // namespace fdtd
