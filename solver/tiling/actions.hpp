#pragma once

#include <type_traits>

#include "solver/plan/feature.hpp"

// From a feature, which is data, to the `Action` whose component and axis are constants.
namespace fdtd {

/// What a feature can do to one component after its curl.
enum ActionKind : std::uint8_t { absorb_first_axis, absorb_second_axis, damping, driving, recording, action_kinds };

/// Numbers what a feature can do within its half of a step.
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

/// The `Action` that has a number in half H, or `nullptr` if there is none. 3D kernels absorb by whole faces.
template <Model M, Half H, int Number>
FDTD_PORTABLE constexpr auto numbered_action() {
  constexpr Component c = M == Model::wave1d ? (H == Half::first ? Component::v : Component::u)
                          : H == Half::first ? magnetic(Number / action_kinds)
                                             : electric(Number / action_kinds);
  constexpr int kind = Number % action_kinds;
  constexpr int axis = kind == 0 ? first_curl_axis(c) : second_curl_axis(c);
  if constexpr (!has_component(M, c) || axis_of(c) != Number / action_kinds) {
    return nullptr;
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

template <Model M, Half H, int First, int End>
FDTD_PORTABLE constexpr bool has_action_between() {
  if constexpr (First == End) {
    return false;
  } else {
    return !std::is_null_pointer_v<decltype(numbered_action<M, H, First>())> ||
           has_action_between<M, H, First + 1, End>();
  }
}

/// Calls `visit(Action<...>)` with the action that has a number in half H. It bisects, since a GPU branches slowly.
template <Model M, Half H, int First = 0, int End = action_count, class Visit>
FDTD_PORTABLE void with_action(int number, const Visit& visit) {
  constexpr int middle = (First + End) / 2;
  if constexpr (First + 1 == End) {
    visit(numbered_action<M, H, First>());
  } else if constexpr (!has_action_between<M, H, First, middle>()) {
    with_action<M, H, middle, End>(number, visit);
  } else if constexpr (!has_action_between<M, H, middle, End>()) {
    with_action<M, H, First, middle>(number, visit);
  } else if (number < middle) {
    with_action<M, H, First, middle>(number, visit);
  } else {
    with_action<M, H, middle, End>(number, visit);
  }
}

}  // namespace fdtd
