#include "solver/cuda/one_step.cuh"
#include "solver/plan/tiling.hpp"

namespace fdtd {
namespace {

template <Model M, class Real>
struct ActOnSample {
  Pass<Real> pass;
  Stage stage;

  __device__ void operator()(const Feature& feature, Index3 at) const {
    Real* records = feature.effect == Effect::record ? pass.record_memory(feature, 0) : nullptr;
    if (feature.effect == Effect::record && records == nullptr) return;
    const auto act = [&](auto action) { act_in_memory<M, Pack<Real, 1>>(action, pass, feature, 0, at, records); };
    if (stage == Stage::before_first) with_action<M, Stage::before_first>(feature, act);
    if (stage == Stage::after_first) with_action<M, Stage::after_first>(feature, act);
    if (stage == Stage::before_second) with_action<M, Stage::before_second>(feature, act);
    if (stage == Stage::after_second) with_action<M, Stage::after_second>(feature, act);
  }
};

}  // namespace

FeatureRounds::FeatureRounds(Gpu& gpu, const Plan& plan) : gpu_(gpu), model_(plan.model()) {
  for (int stage = 0; stage < stage_count; ++stage) {
    for (std::vector<Feature>& round : independent_rounds(plan, static_cast<Stage>(stage))) {
      for (Feature& feature : round) feature.box = intersection(feature.box, plan.layout.reach(1));
      rounds_[stage].emplace_back(gpu, std::move(round));
    }
  }
}

template <class Real>
void FeatureRounds::act(Stage stage, const Pass<Real>& pass) {
  for (const List<Feature>& round : rounds_[index_of(stage)]) {
    with_model(model_, [&](auto model) { gpu_.for_each(round, ActOnSample<decltype(model)::value, Real>{pass, stage}); });
  }
}

template void FeatureRounds::act(Stage, const Pass<float>&);
template void FeatureRounds::act(Stage, const Pass<double>&);

}  // namespace fdtd
