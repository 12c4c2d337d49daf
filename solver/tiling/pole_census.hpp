#pragma once

#include <cstdint>
#include <vector>

#include "solver/plan/plan.hpp"

namespace fdtd {

/// The most poles in any brick of each column of a stack of planes.
class PoleCensus {
 public:
  /// Of the planes from `first` up to `end`. Keeps a reference to `plan`.
  PoleCensus(const Plan& plan, int first, int end);

  /// The most in each stored row, among the bricks that meet the samples from x = `first` up to `end`.
  /// It is empty if the plan has no poles.
  std::vector<std::uint8_t> rows(int first, int end) const;

 private:
  const Box& stored_;
  int width_;
  std::vector<std::uint8_t> most_;
};

}  // namespace fdtd
