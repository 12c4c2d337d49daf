#pragma once

#include "solver/stepping/pass.hpp"

namespace fdtd {

/// A uniform medium with at most one pole. These get code of their own, with their coefficients in registers.
template <class Real>
struct CommonMedium {
  PoleSet poles;
  Real tables[RelaxTables::count(1)];

  /// A thread that is not `inside` the medium gets zeros.
  __device__ CommonMedium(ArraysAt<const Real> coefficients, PoleSet pole_set, bool inside) : poles(pole_set) {
    FDTD_UNROLL
    for (int k = 0; k < RelaxTables::count(1); ++k) {
      tables[k] = inside && k < RelaxTables::count(poles.count) ? *coefficients[k] : 0;
    }
  }

  /// Calls `visit(poles)` with a constant.
  template <class Visit>
  __device__ __forceinline__ void with_constant_poles(const Visit& visit) const {
    if (poles.count == 0) return visit(PoleSet{0, false});
    if (poles.has_currents) return visit(PoleSet{1, true});
    visit(PoleSet{1, false});
  }
};

}  // namespace fdtd
