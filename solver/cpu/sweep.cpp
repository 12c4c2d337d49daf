#include "solver/cpu/sweep.hpp"

#include "solver/cpu/simd.hpp"
#include "solver/cpu/vector.hpp"
#include "solver/stepping/feature_in_memory.hpp"

namespace fdtd {
namespace {

template <Model M, Half H, bool IsStretched, class Real>
void update_box(const Pass<Real>& shared_pass, const Box& box) {
  with_simd([&](auto bytes) {
    using Vector = VectorPack<Real, decltype(bytes)::value>;
    const Pass<Real> pass = shared_pass;  // a copy, which no store can alias
    for_each_pack(box, Vector::width, [&](Index3 at) FDTD_ALWAYS_INLINE {
      MemorySite<M, Vector> site{pass, pass.fields.offset({0, at.y, at.z}) + at.x};
      if constexpr (H == lossy_half(M)) {
        const Brick brick = pass.media.brick_at(site.offset);
        if (brick.is_lossy()) relax_in_place<M>(site, pass, brick, site.offset);
      }
      if constexpr (IsStretched) {
        StretchedMemorySite<M, Vector> stretched{site, at};
        update<M, H>(stretched);
      } else {
        update<M, H>(site);
      }
    });
  });
}

template <Model M, Half H, class Real>
void update_box(const Pass<Real>& pass, const Box& box) {
  if (pass.is_stretched()) return update_box<M, H, true>(pass, box);
  update_box<M, H, false>(pass, box);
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
    if (feature.effect == Effect::damp) {
      for_each_pack(rows, Vector::width, [&](Index3 at) FDTD_ALWAYS_INLINE { effect.template damp_at<Vector>(at); });
    } else {
      for_each_pack(rows, Vector::width, [&](Index3 at) FDTD_ALWAYS_INLINE { effect.template absorb_at<Vector>(at); });
    }
  });
}

}  // namespace

template <class Real>
void act(const Pass<Real>& pass, const Feature& feature, int level, const Box& box) {
  if (overlap(feature.box, box)) act_on_box(pass, feature, level, intersection(feature.box, box));
}

template <class Real>
void sweep(const Pass<Real>& pass, Half half, std::span<const Feature> features, int level, const Box& box) {
  if (box.empty()) return;
  with_model(pass.model, [&](auto model) {
    if (half == Half::first) {
      update_box<decltype(model)::value, Half::first>(pass, box);
    } else {
      update_box<decltype(model)::value, Half::second>(pass, box);
    }
  });
  for (const Feature& feature : features) {
    if (feature.half() == half) act(pass, feature, level, box);
  }
}

template void act(const Pass<float>&, const Feature&, int, const Box&);
template void act(const Pass<double>&, const Feature&, int, const Box&);
template void sweep(const Pass<float>&, Half, std::span<const Feature>, int, const Box&);
template void sweep(const Pass<double>&, Half, std::span<const Feature>, int, const Box&);

}  // namespace fdtd
