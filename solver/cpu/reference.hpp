#pragma once

#include "solver/cpu/host.hpp"
#include "solver/cpu/sweep.hpp"
#include "solver/stepping/schedule.hpp"

namespace fdtd {

/// cpu/reference: Yee's leapfrog as textbooks give it. H over the whole grid, then E, on one thread.
template <class Real>
class ReferenceSchedule final : public Schedule<Real> {
 public:
  ReferenceSchedule(const Host& /*host*/, const Plan& plan) : plan_(plan) {}

  int depth() const override { return 1; }
  bool updates_in_place() const override { return true; }

  void run(const Pass<Real>& pass) override {
    const SubnormalMode mode(plan_.precision);
    const Box grid = aligned(plan_.layout.reach(1), row_alignment);
    sweep(pass, Half::first, plan_.features, 0, grid);
    sweep(pass, Half::second, plan_.features, 0, grid);
  }

 private:
  const Plan& plan_;
};

}  // namespace fdtd
