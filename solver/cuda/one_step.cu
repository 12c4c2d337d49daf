#include "solver/cuda/one_step.cuh"
#include "solver/stepping/feature_in_memory.hpp"
#include "solver/tiling/tiling.hpp"

namespace fdtd {
namespace {

template <class Real>
struct ActOnSample {
  Pass<Real> pass;

  __device__ void operator()(const Feature& feature, Index3 at) const {
    using Value = Pack<Real, 1>;
    const FeatureInMemory<Real> effect(pass, feature, 0);
    if (feature.effect == Effect::relax) effect.template relax_at<Value>(at);
    if (feature.effect == Effect::absorb) effect.template absorb_at<Value>(at);
    if (feature.effect == Effect::damp) effect.template damp_at<Value>(at);
    if (feature.effect == Effect::drive) effect.drive_at(at);
    if (feature.effect == Effect::record) effect.record_at(at);
  }
};

}  // namespace

FeatureRounds::FeatureRounds(Gpu& gpu, const Plan& plan) : gpu_(gpu) {
  for (int stage = 0; stage < stage_count; ++stage) {
    for (std::vector<Feature>& round : independent_rounds(plan, static_cast<Stage>(stage))) {
      for (Feature& feature : round) feature.box = intersection(feature.box, plan.layout.reach(1));
      rounds_[stage].emplace_back(gpu, std::move(round));
    }
  }
}

template <class Real>
void FeatureRounds::act(Stage stage, const Pass<Real>& pass) {
  for (const List<Feature>& round : rounds_[index_of(stage)]) gpu_.for_each(round, ActOnSample<Real>{pass});
}

template void FeatureRounds::act(Stage, const Pass<float>&);
template void FeatureRounds::act(Stage, const Pass<double>&);

}  // namespace fdtd
