// cuda/blocked: many steps for each trip through main memory. This file cuts the grid and launches the passes.
#include <map>

#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/schedules.cuh"
#include "solver/cuda/steppers.hpp"

namespace fdtd {
namespace {

constexpr int static_shared_bytes = 512;  // the kernels' own variables

template <Model M, class Real>
BlockedKernel<Real> kernel_for(const Plan& plan, const TileShape& shape) {
  if constexpr (M == Model::wave1d) {
    return kernel_1d<Real>();
  } else if constexpr (M == Model::maxwell3d) {
    return kernel_3d<Real>(mu_varies(plan));
  } else {
    return kernel_2d<M, Real>(shape.rows);
  }
}

template <Model M, class Real>
class BlockedSchedule final : public Schedule<Real> {
 public:
  BlockedSchedule(Gpu& gpu, const Plan& plan) {
    const GpuInfo& info = gpu.info();
    const auto shared_limit = static_cast<int>(info.shared_memory - static_shared_bytes);
    const Tiling tiling = make_tiling(plan, {info.multiprocessors, shared_limit});
    const auto tiles = static_cast<int>(tiling.tiles.size());
    depth_ = tiling.shape.depth;
    kernel_ = kernel_for<M, Real>(plan, tiling.shape);
    check_cuda(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(gpu_in_use().shared_memory - static_shared_bytes)),
               "reserving shared memory");

    resident_blocks_ = std::min(tiles, info.multiprocessors);
    interior_tiles_ = tiling.interior_tiles;
    launch_.blockDim = tiling.shape.threads * (M == Model::wave1d ? tiles_per_block_1d : 1);
    launch_.dynamicSmemBytes = tiling.shared_bytes;
    launch_.stream = gpu.stream();
    // On small grids a pass is as short as a launch, so launches overlap the pass before, where the GPU can do that.
    overlap_.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap_.val.programmaticStreamSerializationAllowed = 1;
    launch_.attrs = &overlap_;
    launch_.numAttrs = is_for_hopper(kernel_) ? 1 : 0;
    sources_ = BoxSourceMaker(plan.layout, tiling.shape.size, M != Model::wave1d && is_for_hopper(kernel_));

    queue_ = TileQueue<Real>{.tiles = gpu.share(tiling.tiles.data(), tiles),
                             .count = tiles,
                             .warp_ranges = gpu.share(tiling.warp_ranges.data(), std::ssize(tiling.warp_ranges)),
                             .tasks = gpu.share(tiling.tasks.data(), std::ssize(tiling.tasks)),
                             .gain_planes = gpu.share(tiling.gain_planes.data(), std::ssize(tiling.gain_planes)),
                             .stored = plan.layout.stored,
                             .active = plan.layout.active,
                             .tile_size = tiling.shape.size,
                             .gain_arrays = gain_arrays(plan.gain_of),
                             .shared_packs = static_cast<int>(tiling.shared_bytes / pack_bytes),
                             .scratch = gpu.allocate<Real>(resident_blocks_ * tiling.scratch),
                             .scratch_per_block = tiling.scratch,
                             .tickets = gpu.allocate<unsigned>(1),
                             .faces = tiling.faces};
  }

  int depth() const override { return depth_; }
  bool updates_in_place() const override { return false; }

  void run(const Pass<Real>& pass) override { launch(pass, 0, queue_.count); }
  void run_interior(const Pass<Real>& pass) override { launch(pass, 0, interior_tiles_); }
  void run_rim(const Pass<Real>& pass) override { launch(pass, interior_tiles_, queue_.count); }

 private:
  void launch(const Pass<Real>& pass, int first_tile, int end_tile) {
    if (first_tile == end_tile) return;
    TileQueue<Real> queue = queue_for(pass);
    queue.tiles += first_tile;
    queue.count = end_tile - first_tile;
    launch_.gridDim =
        M == Model::wave1d ? ceil_div(queue.count, tiles_per_block_1d) : std::min(queue.count, resident_blocks_);
    check_cuda(cudaLaunchKernelEx(&launch_, kernel_, pass, queue), "launching a kernel");
  }

  // The two copies of the state take turns, so there are two queues to make.
  const TileQueue<Real>& queue_for(const Pass<Real>& pass) {
    const auto [entry, is_new] = queues_.try_emplace(pass.state, queue_);
    if (!is_new) return entry->second;
    if (dimensions(M) > 1) entry->second.fields = sources_.make<Real>(pass.state, field_count(M));
    if (dimensions(M) == 2) {
      const Real* first_gains = pass.gains[index_of(M == Model::tmz ? Component::ez : Component::ex)];
      entry->second.gains = sources_.make(first_gains, queue_.gain_arrays);
    }
    return entry->second;
  }

  // Only code compiled for Hopper or later uses the copy engine, and waits for the pass before by itself.
  static bool is_for_hopper(BlockedKernel<Real> kernel) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    return attributes.ptxVersion >= 90;
  }

  BoxSourceMaker sources_;
  int depth_ = 1;
  int resident_blocks_ = 1;
  int interior_tiles_ = 0;
  BlockedKernel<Real> kernel_ = nullptr;
  cudaLaunchConfig_t launch_{};
  cudaLaunchAttribute overlap_{};
  TileQueue<Real> queue_;
  std::map<const Real*, TileQueue<Real>> queues_;
};

}  // namespace

std::unique_ptr<Stepper> make_cuda_blocked(const std::shared_ptr<const Plan>& plan) {
  return make_gpu_stepper(plan, gpu_kernel<BlockedSchedule>());
}

std::unique_ptr<Stepper> make_cuda_blocked_within(const std::shared_ptr<const Plan>& plan, const GpuLimits& limits) {
  GpuInfo info = gpu_in_use();
  info.multiprocessors = std::min(info.multiprocessors, limits.multiprocessors);
  info.shared_memory = std::min(info.shared_memory, limits.shared_memory);
  return make_gpu_stepper(plan, gpu_kernel<BlockedSchedule>(), info);
}

}  // namespace fdtd
