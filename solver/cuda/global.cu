// cuda/global: each thread reads its sample and the neighbours straight from global memory. A warp's loads fall in
// one row, so they coalesce, and the caches serve the neighbours that another thread has already fetched.
#include "solver/cuda/one_step.cuh"
#include "solver/cuda/steppers.hpp"

namespace fdtd {
namespace {

template <Model M, Half H, class Real>
__global__ void update_from_global(const __grid_constant__ Pass<Real> pass, const Blocks blocks) {
  const Index3 at = blocks.sample();
  if (!blocks.box.contains(at)) return;
  MemorySite<M, Pack<Real, 1>> site{pass, pass.fields.offset(at)};
  update<M, H>(site);
}

template <Model M, class Real>
class GlobalUpdate {
 public:
  GlobalUpdate(Gpu& gpu, const Box& box) : stream_(gpu.stream()), blocks_{box, block_shape(M, {128, 2, 1})} {}

  template <Half H>
  void launch(const Pass<Real>& pass) {
    update_from_global<M, H><<<blocks_.grid(), blocks_.threads(), 0, stream_>>>(pass, blocks_);
  }

 private:
  cudaStream_t stream_;
  Blocks blocks_;
};

}  // namespace

std::unique_ptr<Stepper> make_cuda_global(const std::shared_ptr<const Plan>& plan) {
  return make_gpu_stepper(plan, gpu_kernel<OneStep<GlobalUpdate>::Schedule>());
}

}  // namespace fdtd
