#pragma once

#include <array>
#include <vector>

#include "solver/model/problem.hpp"

namespace fdtd {

/// The first step at which no source acts; infinite if one never ends. A plane wave acts until its end has crossed its
/// box.
double first_quiet_step(const Problem& problem);

/// How long the slowest wave of a problem may be on its way, in seconds. These are generous estimates, from the bounds
/// of the shapes and the group velocities of their materials.
class TravelTimes {
 public:
  /// Keeps a reference to the problem's grid.
  explicit TravelTimes(const Problem& problem);

  /// When the sources' tails have reached all of a region, directly or after one echo from a shape or a wall.
  double arrival_at(const Region& region) const;
  /// The time from one corner of the grid to the opposite one.
  double crossing() const;

 private:
  struct Passage {
    double slowness = 0;  // in seconds a metre
    double length = 0;    // the longest way in that material
  };

  double time_for(double way) const;

  const Grid& grid_;
  double departure_ = 0;
  Region sources_;
  Region mirrors_;                 // around all that can send a wave back
  std::vector<Passage> passages_;  // the slowest first
};

}  // namespace fdtd
