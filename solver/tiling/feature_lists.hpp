#pragma once

#include <vector>

#include "solver/plan/plan.hpp"

namespace fdtd {

/// Where the sources and taps of one part of a 3D grid lie in a list: those of H, then those of E.
struct FeatureRange {
  int start[3]{};

  FDTD_PORTABLE bool empty() const { return start[0] == start[2]; }
};

/// Appends the sources that meet `computed` and the taps that meet `owned`.
inline FeatureRange list_features(const Plan& plan, const Box& computed, const Box& owned, std::vector<Feature>& list) {
  FeatureRange range;
  for (int& start : range.start) start = static_cast<int>(list.size());
  for (const Feature& feature : plan.features) {
    if (feature.is_in_layer() || !overlap(feature.box, feature.effect == Effect::record ? owned : computed)) continue;
    list.push_back(feature);
    for (int half = index_of(feature.half()) + 1; half <= 2; ++half) ++range.start[half];
  }
  return range;
}

}  // namespace fdtd
