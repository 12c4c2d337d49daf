#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "solver/core/portable.hpp"

namespace fdtd {

enum class Model : std::uint8_t { wave1d, tmz, tez, maxwell3d };

/// `v` is what `u` gained in the last step. Users never see it.
enum class Component : std::uint8_t { ex, ey, ez, hx, hy, hz, u, v };
inline constexpr int component_count = 8;

enum class Precision : std::uint8_t { float32, float64 };

FDTD_PORTABLE constexpr int dimensions(Model model) {
  return model == Model::wave1d ? 1 : model == Model::maxwell3d ? 3 : 2;
}

FDTD_PORTABLE constexpr int index_of(Component c) { return static_cast<int>(c); }
FDTD_PORTABLE constexpr bool is_electric(Component c) { return c <= Component::ez; }
FDTD_PORTABLE constexpr bool is_magnetic(Component c) { return c >= Component::hx && c <= Component::hz; }
FDTD_PORTABLE constexpr Component electric(int axis) { return static_cast<Component>(axis); }
FDTD_PORTABLE constexpr Component magnetic(int axis) { return static_cast<Component>(3 + axis); }

/// The axis along which an E or H component points.
FDTD_PORTABLE constexpr int axis_of(Component c) { return index_of(c) % 3; }

/// Whether the samples of `c` lie half a cell above the nodes along one of the model's axes.
FDTD_PORTABLE constexpr bool is_staggered(Component c, int axis) {
  return is_electric(c) ? axis == axis_of(c) : is_magnetic(c) && axis != axis_of(c);
}

FDTD_PORTABLE constexpr bool has_component(Model model, Component c) {
  const bool in_tmz = c == Component::ez || c == Component::hx || c == Component::hy;
  if (model == Model::wave1d || c >= Component::u) return model == Model::wave1d && c >= Component::u;
  return model == Model::maxwell3d || in_tmz == (model == Model::tmz);
}

/// The components that users see, the principal one first.
inline std::vector<Component> components(Model model) {
  using enum Component;
  if (model == Model::wave1d) return {u};
  if (model == Model::tmz) return {ez, hx, hy};
  if (model == Model::tez) return {hz, ex, ey};
  return {ex, ey, ez, hx, hy, hz};
}

constexpr std::string_view name_of(Model model) {
  return std::array{"wave1d", "tmz", "tez", "maxwell3d"}[static_cast<int>(model)];
}
constexpr std::string_view name_of(Component c) {
  return std::array{"Ex", "Ey", "Ez", "Hx", "Hy", "Hz", "u", "v"}[index_of(c)];
}
constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}
constexpr std::string_view units_of(Component c) { return is_electric(c) ? "V/m" : is_magnetic(c) ? "A/m" : "m"; }
constexpr int bytes_of(Precision precision) { return precision == Precision::float32 ? 4 : 8; }

/// Calls `visit(float{})` or `visit(double{})`.
template <class Visit>
auto with_precision(Precision precision, const Visit& visit) {
  return precision == Precision::float32 ? visit(float{}) : visit(double{});
}

}  // namespace fdtd
