#pragma once

#include <span>

#include "solver/cpu/simd.hpp"
#include "solver/physics/pack.hpp"
#include "solver/stepping/pass.hpp"

// Half a step over a box, in place: the plain loops from which both CPU kernels are made.
namespace fdtd {

/// Calls `visit(at)` for every `width`-th sample of each row.
template <class Visit>
FDTD_PORTABLE void for_each_pack(const Box& box, int width, const Visit& visit) {
  for (int z = box.lo.z; z < box.hi.z; ++z) {
    for (int y = box.lo.y; y < box.hi.y; ++y) {
      for (int x = box.lo.x; x < box.hi.x; x += width) visit(Index3{x, y, z});
    }
  }
}

/// Lets the features of one stage act on the part of them that lies in a box.
template <Model M, Stage S, class Vector, class Real>
FDTD_PORTABLE void sweep_features(const Pass<Real>& pass, std::span<const Feature> features, int level,
                                  const Box& box) {
  for (const Feature& feature : features) {
    if (stage_of(feature) != S || !overlap(feature.box, box)) continue;
    Real* records = feature.effect == Effect::record ? pass.record_memory(feature, level) : nullptr;
    if (feature.effect == Effect::record && records == nullptr) continue;
    with_action<M, S>(feature, [&]<class Act>(Act act) {
      // Sources and taps are often one sample wide, so they go without vectors.
      constexpr bool is_wide = Act::effect == Effect::relax || Act::effect == Effect::absorb;
      using Value = std::conditional_t<is_wide, Vector, Pack<Real, 1>>;
      for_each_pack(aligned(intersection(feature.box, box), Value::width), Value::width,
                    [&](Index3 at) { act_in_memory<M, Value>(act, pass, feature, level, at, records); });
    });
  }
}

/// The rows of `box` start and end on multiples of `row_alignment`. `level` counts the steps of the pass.
template <Model M, Half H, class Real>
void sweep(const Pass<Real>& shared_pass, std::span<const Feature> features, int level, const Box& box) {
  with_simd([&](auto bytes) {
    using Vector = Simd<Real, decltype(bytes)::value>;
    const Pass<Real> pass = shared_pass;  // which no store can alias
    sweep_features<M, before(H), Vector>(pass, features, level, box);
    for_each_pack(box, Vector::width, [&](Index3 at) {
      MemorySite<M, Vector> site{pass, pass.fields.offset(at)};
      update<M, H>(site);
    });
    sweep_features<M, after(H), Vector>(pass, features, level, box);
  });
}

}  // namespace fdtd
