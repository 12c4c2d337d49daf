#include "solver/cuda/one_step.cuh"
#include "solver/stepping/feature_in_memory.hpp"
#include "solver/tiling/rounds.hpp"

namespace fdtd {
namespace {

template <class Real>
struct ActOnSample {
  Pass<Real> pass;

  __device__ void operator()(const Feature& feature, Index3 at) const {
    using Value = Pack<Real, 1>;
    const FeatureInMemory<Real> effect(pass, feature, 0);
    if (feature.effect == Effect::absorb) effect.template absorb_at<Value>(at);
    if (feature.effect == Effect::damp) effect.template damp_at<Value>(at);
    if (feature.effect == Effect::drive) effect.drive_at(at);
    if (feature.effect == Effect::record) effect.record_at(at);
  }
};

/// Over a box of {sample of a brick, lossy brick}.
template <Model M, class Real>
struct RelaxSample {
  Pass<Real> pass;
  const std::int64_t* bricks;

  __device__ void operator()(Index3 at) const {
    MemorySite<M, Pack<Real, 1>> site{pass, bricks[at.y] + at.x};
    relax_in_place<M>(site, pass, pass.media.brick_at(site.offset), site.offset);
  }
};

}  // namespace

FeatureRounds::FeatureRounds(Gpu& gpu, const Plan& plan) : gpu_(gpu) {
  const Box updated = plan.layout.reach(1);
  for (const Half half : {Half::first, Half::second}) {
    for (std::vector<Feature>& round : independent_rounds(plan, half)) {
      for (Feature& feature : round) feature.box = intersection(feature.box, updated);
      rounds_[index_of(half)].emplace_back(gpu, std::move(round));
    }
  }

  std::vector<std::int64_t> offsets;
  const Box rows = plan.media.is_lossy ? aligned(updated, brick_length) : Box{};
  for_each_sample({{0, rows.lo.y, rows.lo.z}, {rows.shape().x / brick_length, rows.hi.y, rows.hi.z}}, [&](Index3 at) {
    at.x = rows.lo.x + at.x * brick_length;
    if (plan.brick_at(at).is_lossy()) offsets.push_back(plan.layout.fields.offset(at));
  });
  lossy_count_ = static_cast<int>(offsets.size());
  lossy_bricks_ = gpu.share(offsets.data(), lossy_count_);
}

template <class Real>
void FeatureRounds::before(Half half, const Pass<Real>& pass) {
  if (half != lossy_half(pass.model)) return;
  with_model(pass.model, [&](auto model) {
    gpu_.for_each(Box{{}, {brick_length, lossy_count_, 1}},
                  RelaxSample<decltype(model)::value, Real>{pass, lossy_bricks_});
  });
}

template <class Real>
void FeatureRounds::after(Half half, const Pass<Real>& pass) {
  for (const List<Feature>& round : rounds_[index_of(half)]) gpu_.for_each(round, ActOnSample<Real>{pass});
}

template void FeatureRounds::before(Half, const Pass<float>&);
template void FeatureRounds::before(Half, const Pass<double>&);
template void FeatureRounds::after(Half, const Pass<float>&);
template void FeatureRounds::after(Half, const Pass<double>&);

}  // namespace fdtd
