#pragma once

#include <array>
#include <vector>

#include "solver/cuda/schedules.cuh"
#include "solver/physics/pack.hpp"

// What the global, shared and texture kernels have in common. They take one step at a time, in place, with one thread
// for each sample, and differ only in how a thread reads its neighbours.
namespace fdtd {

/// Thread blocks laid over a box. They are numbered along one axis, since CUDA allows few along the others.
struct Blocks {
  Box box;
  Index3 shape;
  Index3 counts{ceil_div(box.shape().x, shape.x), ceil_div(box.shape().y, shape.y), box.shape().z};

  dim3 grid() const { return {static_cast<unsigned>(counts.product())}; }
  dim3 threads() const { return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y)}; }

  /// This thread's sample, which may lie beyond the box.
  __device__ Index3 sample() const {
    const unsigned row = blockIdx.x / counts.x;
    const unsigned plane = counts.z == 1 ? 0 : row / counts.y;
    return box.lo + Index3{static_cast<int>((blockIdx.x - row * counts.x) * blockDim.x + threadIdx.x),
                           static_cast<int>((row - plane * counts.y) * blockDim.y + threadIdx.y),
                           static_cast<int>(plane)};
  }
};

/// The shape of a block: `in_plane`, or as many threads in one row on a string.
constexpr Index3 block_shape(Model model, Index3 in_plane) {
  return model == Model::wave1d ? Index3{in_plane.x * in_plane.y, 1, 1} : in_plane;
}

/// The losses and features of a plan, which act through small launches of their own around each update.
class FeatureRounds {
 public:
  FeatureRounds(Gpu& gpu, const Plan& plan);

  template <class Real>
  void before(Half half, const Pass<Real>& pass);
  template <class Real>
  void after(Half half, const Pass<Real>& pass);

 private:
  Gpu& gpu_;
  std::array<std::vector<List<Feature>>, 2> rounds_;
  const std::int64_t* lossy_bricks_ = nullptr;  // their offsets
  int lossy_count_ = 0;
};

/// `Update` launches the lossless update of one half of a step over a box.
template <template <Model, class> class Update, Model M, class Real>
class OneStepSchedule final : public Schedule<Real> {
 public:
  OneStepSchedule(Gpu& gpu, const Plan& plan) : update_(gpu, plan.layout.reach(1)), features_(gpu, plan) {}

  int depth() const override { return 1; }
  bool updates_in_place() const override { return true; }

  void run(const Pass<Real>& pass) override {
    half_step<Half::first>(pass);
    half_step<Half::second>(pass);
  }

 private:
  template <Half H>
  void half_step(const Pass<Real>& pass) {
    features_.before(H, pass);
    update_.template launch<H>(pass);
    Gpu::check_launch();
    features_.after(H, pass);
  }

  Update<M, Real> update_;
  FeatureRounds features_;
};

template <template <Model, class> class Update>
struct OneStep {
  template <Model M, class Real>
  using Schedule = OneStepSchedule<Update, M, Real>;
};

}  // namespace fdtd
