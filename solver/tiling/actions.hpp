#pragma once

#include <type_traits>

#include "solver/plan/feature.hpp"

// From a feature, which is data, to the `Action` whose component and axis are constants.
namespace fdtd {

/// What a feature can do to one component within its stage. A relaxation is alone in its stage, and comes first.
enum ActionKind : std::uint8_t { absorb_first_axis, absorb_second_axis, damping, driving, recording, action_kinds };

/// Numbers what a feature can do within its stage.
inline constexpr int action_count = 3 * action_kinds;
constexpr int action_of(const Feature& feature) {
  const bool is_second_axis = feature.effect == Effect::absorb && feature.axis != first_curl_axis(feature.component);
  const ActionKind kind = feature.effect == Effect::record  ? recording
                          : feature.effect == Effect::drive ? driving
                          : feature.effect == Effect::damp  ? damping
                          : is_second_axis                  ? absorb_second_axis
                                                            : absorb_first_axis;
  return action_kinds * axis_of(feature.component) + kind;
}

/// The `Action` that has a number in stage S, or `nullptr` if there is none. In 3D, a `CpmlFace` absorbs.
template <Model M, Stage S, int Number>
FDTD_PORTABLE constexpr auto numbered_action() {
  constexpr Half half = S <= Stage::after_first ? Half::first : Half::second;
  constexpr Component c = M == Model::wave1d    ? (half == Half::first ? Component::v : Component::u)
                          : half == Half::first ? magnetic(Number / action_kinds)
                                                : electric(Number / action_kinds);
  constexpr int kind = Number % action_kinds;
  constexpr int axis = kind == 0 ? first_curl_axis(c) : second_curl_axis(c);
  if constexpr (!has_component(M, c) || axis_of(c) != Number / action_kinds || (S == before(half) && kind > 0)) {
    return nullptr;
  } else if constexpr (S == before(half)) {
    return Action<Effect::relax, c>{};
  } else if constexpr (kind < damping && dimensions(M) == 2 && curls_along(M, c, axis)) {
    return Action<Effect::absorb, c, axis>{};
  } else if constexpr (kind == damping && M != Model::wave1d) {
    return Action<Effect::damp, c>{};
  } else if constexpr (kind == driving && c != Component::u) {
    return Action<Effect::drive, c>{};
  } else if constexpr (kind == recording && c != Component::v) {
    return Action<Effect::record, c>{};
  } else {
    return nullptr;
  }
}

template <Model M, Stage S, int First, int End>
FDTD_PORTABLE constexpr bool has_action_between() {
  if constexpr (First == End) {
    return false;
  } else {
    return !std::is_null_pointer_v<decltype(numbered_action<M, S, First>())> ||
           has_action_between<M, S, First + 1, End>();
  }
}

/// Calls `visit(Action<...>)` with the action that has a number in stage S. It bisects, since a GPU branches slowly.
template <Model M, Stage S, int First = 0, int End = action_count, class Visit>
FDTD_PORTABLE void with_action(int number, const Visit& visit) {
  constexpr int middle = (First + End) / 2;
  if constexpr (First + 1 == End) {
    visit(numbered_action<M, S, First>());
  } else if constexpr (!has_action_between<M, S, First, middle>()) {
    with_action<M, S, middle, End>(number, visit);
  } else if constexpr (!has_action_between<M, S, middle, End>()) {
    with_action<M, S, First, middle>(number, visit);
  } else if (number < middle) {
    with_action<M, S, First, middle>(number, visit);
  } else {
    with_action<M, S, middle, End>(number, visit);
  }
}

}  // namespace fdtd
