#pragma once

#include <cstdint>

#include "solver/physics/yee.hpp"

// What a scene adds to the lossless update. Each effect is a term of its own, and an exact identity where its
// coefficients are 0, so a kernel may skip it there or not. An effect reaches its own arrays through *data*:
//
//   data.table(k)                      its k-th coefficient here
//   data.state(k), data.set_state(k)   its k-th state variable here
//   data.record(value)
namespace fdtd {

enum class Effect : std::uint8_t { relax, absorb, damp, drive, record };

/// The tables of `relax`: the loss, then three for each pole.
struct RelaxTables {
  static constexpr int loss = 0;
  FDTD_PORTABLE static constexpr int memory(int pole) { return 1 + 3 * pole; }
  FDTD_PORTABLE static constexpr int coupling(int pole) { return 2 + 3 * pole; }
  FDTD_PORTABLE static constexpr int restoring(int pole) { return 3 + 3 * pole; }
  FDTD_PORTABLE static constexpr int count(int poles) { return 1 + 3 * poles; }
};

/// The state of `relax`: each pole's polarization P, then each pole's current J, which Debye poles do without.
struct PoleSet {
  int count = 0;
  bool has_currents = false;

  FDTD_PORTABLE constexpr int current(int pole) const { return count + pole; }
  FDTD_PORTABLE constexpr int states() const { return has_currents ? 2 * count : count; }
};

/// J' = memory J + coupling E - restoring P, which describes Debye, Lorentz and Drude poles alike.
template <class Value, class Data>
FDTD_PORTABLE Value next_current(const Data& data, PoleSet poles, int pole, const Value& field) {
  const Value pull = data.table(RelaxTables::restoring(pole)) * data.state(pole);
  const Value force = fused(data.table(RelaxTables::coupling(pole)), field, -pull);
  if (!poles.has_currents) return force;
  return fused(data.table(RelaxTables::memory(pole)), data.state(poles.current(pole)), force);
}

/// Conduction and dispersion, before the curl:  P' = P + J',  E <- E - loss E - sum of J'.
template <class Site, class Data>
FDTD_PORTABLE void relax(Site& site, Component c, const Data& data, PoleSet poles) {
  const auto field = site.field(c);
  auto drain = data.table(RelaxTables::loss) * field;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int pole = 0; pole < poles.count; ++pole) {
    const auto current = next_current(data, poles, pole, field);
    data.set_state(pole, data.state(pole) + current);
    if (poles.has_currents) data.set_state(poles.current(pole), current);
    drain = drain + current;
  }
  site.set(c, field - drain);
}

/// The CPML along one axis, after the curl:  psi' = decay psi + uptake d,  F <- F + gain psi'.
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
  FDTD_PORTABLE void operator()(Site& site, const Data& data, [[maybe_unused]] PoleSet poles) const {
    if constexpr (E == Effect::relax) relax(site, C, data, poles);
    if constexpr (E == Effect::absorb) absorb(site, C, difference(site, C, Axis), data);
    if constexpr (E == Effect::damp) damp(site, C, data);
    if constexpr (E == Effect::drive) drive(site, C, data);
    if constexpr (E == Effect::record) data.record(site.field(C));
  }
};

}  // namespace fdtd
