#pragma once

#include <cstdint>

#include "solver/physics/yee.hpp"

// What walls, sources and monitors add to the update, after the curl. Each effect is a term of its own, and an exact
// identity where its coefficients are 0, so a kernel may skip it there or not. It reaches its own arrays through
// *data*:
//
//   data.table(k)                      its k-th coefficient here
//   data.state(k), data.set_state(k)   its k-th state variable here
//   data.record(value)
namespace fdtd {

enum class Effect : std::uint8_t { absorb, damp, drive, record };

/// The CPML along one axis:  psi' = decay psi + uptake d,  F <- F + gain psi'.
/// The uptake carries the factor with which the difference d enters the curl.
template <class Site, class Value, class Data>
FDTD_PORTABLE void absorb(Site& site, Component c, const Value& d, const Data& data) {
  const auto psi = fused(data.table(0), data.state(0), data.table(1) * d);
  data.set_state(0, psi);
  site.set(c, fused(site.gain(c), psi, site.field(c)));
}

/// The absorber, after the CPML:  F <- F - loss F.
template <class Site, class Data>
FDTD_PORTABLE void damp(Site& site, Component c, const Data& data) {
  const auto field = site.field(c);
  site.set(c, fused(-data.table(0), field, field));
}

/// A source, whose table holds what it adds in this step.
template <class Site, class Data>
FDTD_PORTABLE void drive(Site& site, Component c, const Data& data) {
  site.set(c, site.field(c) + data.table(0));
}

/// An effect with its component and axis as constants, so that a kernel can keep its fields in registers.
template <Effect E, Component C, int Axis = 0>
struct Action {
  static constexpr Effect effect = E;
  static constexpr int axis = Axis;

  template <class Site, class Data>
  FDTD_PORTABLE void operator()(Site& site, const Data& data) const {
    if constexpr (E == Effect::absorb) absorb(site, C, difference(site, C, Axis), data);
    if constexpr (E == Effect::damp) damp(site, C, data);
    if constexpr (E == Effect::drive) drive(site, C, data);
    if constexpr (E == Effect::record) data.record(site.field(C));
  }
};

}  // namespace fdtd
