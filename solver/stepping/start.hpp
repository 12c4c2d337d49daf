#pragma once

#include "solver/model/grid.hpp"
#include "solver/physics/pack.hpp"
#include "solver/stepping/pass.hpp"

// Operations that turn the initial fields at t = 0 into the state of step 0.
namespace fdtd {

/// Zeroes one component in metal and on conducting walls.
template <class Real>
class PinSamples {
 public:
  PinSamples(const Grid& grid, const Pass<Real>& pass, Component c) : free_(grid.free_samples(c)), pass_(pass), c_(c) {}

  FDTD_PORTABLE void operator()(Index3 at) const {
    const std::int64_t offset = pass_.fields.offset(at);
    const bool is_metal = pass_.template gain<Pack<Real, 1>>(pass_.model, c_, offset).lanes[0] == 0;
    if (!free_.contains(at) || is_metal) pass_.field(c_)[offset] = 0;
  }

 private:
  Box free_;
  Pass<Real> pass_;
  Component c_;
};

/// Takes H, or v, half a step back from rest:  F(-dt / 2) = F(0) - gain curl / 2.
template <Model M, class Real>
struct StepHalfBack {
  static constexpr bool fuses = true;

  Pass<Real> pass;

  FDTD_PORTABLE void operator()(Index3 at) const {
    const MemorySite<M, Value> site{pass, pass.fields.offset(at)};
    if (pass.is_stretched()) return step_back(StretchedMemorySite<M, Value>{site, at});
    step_back(site);
  }

 private:
  using Value = Pack<Real, 1>;

  template <class Site>
  FDTD_PORTABLE static void step_back(Site site) {
    for_each_component<M, Half::first>([&](auto c) {
      site.set(c, fused(site.gain(c) * Value::all(-0.5), curl<M, decltype(c)::value>(site), site.field(c)));
    });
  }
};

/// Puts the lossy samples at rest.
template <Model M, class Real>
struct StartLosses {
  Pass<Real> pass;

  FDTD_PORTABLE void operator()(Index3 at) const {
    const std::int64_t offset = pass.fields.offset(at);
    const Brick brick = pass.media.brick_at(offset);
    if (!brick.is_lossy()) return;
    for_each_component<M, lossy_half(M)>([&](auto c) {
      const auto data = brick_data<Pack<Real, 1>>(pass, brick, offset, gain_slot(M, c));
      const auto table = [&](int k) { return data.table(k).lanes[0]; };
      Real& field = pass.field(c)[offset];
      // An absorbing end's gain has the damper folded in.
      if (M == Model::wave1d) field /= 1 - share_of_loss(table(RelaxTables::loss));
      for (int pole = 0; pole < brick.poles(); ++pole) {
        data.set_state(pole, {DiscretePole<Real>::read(table, pole).state_at_rest(field)});
      }
    });
  }
};

}  // namespace fdtd
