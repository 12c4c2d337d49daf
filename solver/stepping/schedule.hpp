#pragma once

#include "solver/plan/plan.hpp"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// The part of a kernel that is its own: who computes which sample when, from which memory.
template <class Real>
class Schedule {
 public:
  virtual ~Schedule() = default;
  /// The most steps in one pass.
  virtual int depth() const = 0;
  /// How many layers of ghosts a pass uses up.
  virtual int ghost_depth() const { return depth(); }

  virtual bool updates_in_place() const = 0;
  /// Leaves the owned samples right. The ghosts are right on entry, `ghost_depth` deep.
  virtual void run(const Pass<Real>& pass) = 0;

  /// The same in two parts: first what needs no ghosts from other ranks, while those are on their way, then the rest.
  virtual void run_interior(const Pass<Real>& /*pass*/) {}
  virtual void run_rim(const Pass<Real>& pass) { run(pass); }
};

}  // namespace fdtd
