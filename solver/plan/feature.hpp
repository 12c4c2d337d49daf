#pragma once

#include <cstdint>

#include "solver/physics/effects.hpp"
#include "solver/plan/strides.hpp"

namespace fdtd {

/// An effect on one component over a box: a lossy zone, one face of the CPML, a source or a tap.
/// Its arrays cover the box widened along x to whole packs, with coefficients of 0 in the margin.
struct Feature {
  Effect effect = Effect::relax;
  Component component = Component::ez;
  std::uint8_t axis = 0;  // absorb
  PoleSet poles{};        // relax
  int every = 1;          // record: at the steps that are multiples of this
  Box box{};
  Strides table{};  // in the plan's tables; for drive and record, in their buffers, where `next` leads to the next step
  Strides state{};

  FDTD_PORTABLE constexpr int states() const { return effect == Effect::absorb ? 1 : poles.states(); }
};

/// The moments of a step at which features act, in order.
enum class Stage : std::uint8_t { before_first, after_first, before_second, after_second };
inline constexpr int stage_count = 4;

FDTD_PORTABLE constexpr Stage before(Half half) {
  return half == Half::first ? Stage::before_first : Stage::before_second;
}
FDTD_PORTABLE constexpr Stage after(Half half) {
  return half == Half::first ? Stage::after_first : Stage::after_second;
}
FDTD_PORTABLE constexpr int index_of(Stage stage) { return static_cast<int>(stage); }

constexpr Stage stage_of(const Feature& feature) {
  const Half half = half_of(feature.component);
  return feature.effect == Effect::relax ? before(half) : after(half);
}

/// Whether a stage of a model can hold features at all: H has no losses, and u only follows v.
FDTD_PORTABLE constexpr bool can_have_features(Model model, Stage stage) {
  return stage != (model == Model::wave1d ? Stage::before_second : Stage::before_first);
}

}  // namespace fdtd
