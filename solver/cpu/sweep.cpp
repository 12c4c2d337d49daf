#include "solver/cpu/sweep.hpp"

#include "solver/cpu/simd.hpp"
#include "solver/cpu/vector.hpp"
#include "solver/stepping/feature_in_memory.hpp"

namespace fdtd {
namespace {

template <Model M, Half H, class Real>
void update_box(const Pass<Real>& shared_pass, const Box& box) {
  with_simd([&](auto bytes) {
    using Vector = VectorPack<Real, decltype(bytes)::value>;
    const Pass<Real> pass = shared_pass;  // a copy, which no store can alias
    const int width = box.shape().x;
    for (int z = box.lo.z; z < box.hi.z; ++z) {
      for (int y = box.lo.y; y < box.hi.y; ++y) {
        const std::int64_t row = pass.fields.offset({box.lo.x, y, z});
        for (std::int64_t offset = row; offset < row + width; offset += Vector::width) {
          MemorySite<M, Vector> site{pass, offset};
          update<M, H>(site);
        }
      }
    }
  });
}

template <class Real>
void act_on_box(const Pass<Real>& pass, const Feature& feature, int level, const Box& box) {
  // Sources and taps are often one sample wide, so they go without vectors.
  if (feature.effect == Effect::drive || feature.effect == Effect::record) {
    const FeatureInMemory<Real> effect(pass, feature, level);
    if (feature.effect == Effect::drive) return for_each_sample(box, [&](Index3 at) { effect.drive_at(at); });
    if (!effect.rests()) for_each_sample(box, [&](Index3 at) { effect.record_at(at); });
    return;
  }
  with_simd([&](auto bytes) {
    using Vector = VectorPack<Real, decltype(bytes)::value>;
    const FeatureInMemory<Real> effect(pass, feature, level);
    const Box rows = aligned(box, Vector::width);
    // Left to itself, GCC compiles these lambdas without the wide vectors, and each fused operation becomes a call.
    if (feature.effect == Effect::relax) {
      for_each_pack(rows, Vector::width,
                    [&](Index3 at) __attribute__((always_inline)) { effect.template relax_at<Vector>(at); });
    } else if (feature.effect == Effect::damp) {
      for_each_pack(rows, Vector::width,
                    [&](Index3 at) __attribute__((always_inline)) { effect.template damp_at<Vector>(at); });
    } else {
      for_each_pack(rows, Vector::width,
                    [&](Index3 at) __attribute__((always_inline)) { effect.template absorb_at<Vector>(at); });
    }
  });
}

template <class Real>
void act_in_stage(const Pass<Real>& pass, Stage stage, std::span<const Feature> features, int level, const Box& box) {
  for (const Feature& feature : features) {
    if (stage_of(feature) == stage && overlap(feature.box, box)) {
      act_on_box(pass, feature, level, intersection(feature.box, box));
    }
  }
}

}  // namespace

template <class Real>
void sweep(const Pass<Real>& pass, Half half, std::span<const Feature> features, int level, const Box& box) {
  if (box.empty()) return;
  act_in_stage(pass, before(half), features, level, box);
  with_model(pass.model, [&](auto model) {
    if (half == Half::first) {
      update_box<decltype(model)::value, Half::first>(pass, box);
    } else {
      update_box<decltype(model)::value, Half::second>(pass, box);
    }
  });
  act_in_stage(pass, after(half), features, level, box);
}

template void sweep(const Pass<float>&, Half, std::span<const Feature>, int, const Box&);
template void sweep(const Pass<double>&, Half, std::span<const Feature>, int, const Box&);

}  // namespace fdtd
