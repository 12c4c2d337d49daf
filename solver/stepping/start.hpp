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
  PinSamples(const Grid& grid, const Pass<Real>& pass, Component c)
      : free_(grid.free_samples(c)),
        fields_(pass.fields),
        field_(pass.field(c)),
        gains_(pass.gains[index_of(c == Component::u ? Component::v : c)]) {}

  FDTD_PORTABLE void operator()(Index3 at) const {
    const std::int64_t offset = fields_.offset(at);
    if (!free_.contains(at) || (gains_ != nullptr && gains_[offset] == 0)) field_[offset] = 0;
  }

 private:
  Box free_;
  Strides fields_;
  Real* field_;
  const Real* gains_;
};

/// Takes H, or v, half a step back from rest:  F(-dt / 2) = F(0) - gain curl / 2.
template <Model M, class Real>
struct StepHalfBack {
  static constexpr bool fuses = true;

  Pass<Real> pass;

  FDTD_PORTABLE void operator()(Index3 at) const {
    using Value = Pack<Real, 1>;
    MemorySite<M, Value> site{pass, pass.fields.offset(at)};
    for_each_component<M, Half::first>([&](auto c) {
      site.set(c, fused(site.gain(c) * Value::all(-0.5), curl<M, decltype(c)::value>(site), site.field(c)));
    });
  }
};

/// Puts a lossy zone at rest.
template <class Real>
struct StartZone {
  Pass<Real> pass;

  FDTD_PORTABLE void operator()(const Feature& zone, Index3 at) const {
    const ArraysAt<const Real> table = arrays_at(pass.tables, zone.table, at);
    const ArraysAt<Real> state = arrays_at(pass.state, zone.state, at);
    Real& field = pass.field(zone.component)[pass.fields.offset(at)];
    // An absorbing end's gain has the damper folded in.
    if (pass.model == Model::wave1d) field /= 1 - *table[RelaxTables::loss] / 2;
    // A Debye pole's state is P - instant E, and P starts at 0.
    for (int pole = 0; pole < zone.poles.count; ++pole) {
      const Real coupling = *table[RelaxTables::coupling(pole)];
      if (coupling == 0 || *table[RelaxTables::memory(pole)] != 0) continue;
      const Real span = 2 - *table[RelaxTables::restoring(pole)];
      *state[pole] = span > 0 ? -coupling / span * field : 0;
    }
  }
};

}  // namespace fdtd
