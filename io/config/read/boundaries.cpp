#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/config/limits.hpp"
#include "io/config/read/common.hpp"
#include "io/config/text/words.hpp"

namespace fdtd::config {
namespace {

// By WallType. A model lacks the walls that it has no word for.
constexpr std::array<std::string_view, 5> maxwell_wall_words{"pec", "pmc", "periodic", "cpml", ""};
constexpr std::array<std::string_view, 5> string_wall_words{"fixed", "free", "periodic", "", "absorbing"};

const auto& wall_words(const Context& context) {
  return context.model() == Model::wave1d ? string_wall_words : maxwell_wall_words;
}

WallType read_wall_type(const Value& value, const Context& context) {
  const std::optional<int> index = value.choice("wall_type");
  if (!index) return WallType::pec;
  const auto& words = wall_words(context);
  const auto* const found = std::ranges::find(words, keys::choice("wall_type").words[*index]);
  if (found != words.end()) return static_cast<WallType>(found - words.begin());
  if (context.knows_model) {
    value.reject(context.model() == Model::wave1d
                     ? "wave1d has no such wall; use fixed, free, periodic or absorbing"
                     : "this wall is for wave1d; use pec, pmc, periodic or cpml (which absorbs)");
  }
  return WallType::pec;
}

Wall read_wall(const Value& value, const Context& context) {
  constexpr int default_thickness = 10;
  if (!value.is_mapping()) {
    const WallType type = read_wall_type(value, context);
    return {type, type == WallType::cpml ? default_thickness : 0};
  }
  value.open("wall_details");
  const WallType type = read_wall_type(value["type"], context);
  const bool has_layer = type == WallType::cpml || !value.is_sound();
  return {type, has_layer ? static_cast<int>(value["cells"].integer(1, limits::cells_per_axis)) : 0};
}

std::string face_key(int axis, int side) { return fmt::format("{}_{}", "xyz"[axis], side == 0 ? "min" : "max"); }

// `settings` are those that chose the lower and the upper wall.
void check_axis_walls(const Grid& grid, int axis, const std::array<Value, 2>& settings) {
  const auto& [lower, upper] = grid.walls[axis];
  const char name = "xyz"[axis];
  const int n = grid.cells[axis];
  if ((lower.type == WallType::periodic) != (upper.type == WallType::periodic)) {
    settings[lower.type == WallType::periodic ? 0 : 1].reject(
        fmt::format("only one face of {0} is periodic; make both so, with {0}: periodic", name));
  }
  const int thicker = upper.cells > lower.cells ? 1 : 0;
  const int thickness = grid.walls[axis][thicker].cells;
  constexpr std::string_view remedy = "use a thinner layer ({type: cpml, cells: N}), more cells, or another wall here";
  if (thickness > n / 2) {
    settings[thicker].reject(
        fmt::format("a CPML of {} cells takes more than half of the {} cells along {}, and it lies inside the grid; {}",
                    thickness, n, name, remedy));
  } else if (lower.cells + upper.cells == n) {
    settings[thicker].warn(fmt::format("the CPML fills all {} cells along {}; {}", n, name, remedy));
  }
}

void resolve_walls(const Value& section, const Context& context) {
  section["all"].resolve_as("");
  for (int axis = 0; axis < context.dimensions(); ++axis) {
    section[std::string(1, "xyz"[axis])].resolve_as("");
    for (const int side : {0, 1}) {
      const Wall& wall = context.grid().walls[axis][side];
      section[face_key(axis, side)].resolve_as(wall.type == WallType::cpml
                                                   ? fmt::format("{{type: cpml, cells: {}}}", wall.cells)
                                                   : std::string(wall_words(context)[static_cast<int>(wall.type)]));
    }
  }
}

}  // namespace

void read_boundaries(const Value& config, Context& context) {
  const Value section = config["boundaries"];
  if (section.is_scalar()) {
    section.resolve_as("");
    return section.reject(fmt::format("this needs the faces; write {{all: {}}}", excerpt(section.peek())));
  }
  section.open("boundaries");
  Grid& grid = context.job.problem.grid;
  const Wall all = section["all"].is_given() ? read_wall(section["all"], context) : Wall{};

  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    grid.walls[axis] = {all, all};
    std::array settings{section["all"], section["all"]};
    if (const Value both = section[std::string(1, "xyz"[axis])]; both.is_given()) {
      grid.walls[axis].fill(read_wall(both, context));
      settings.fill(both);
    }
    for (const int side : {0, 1}) {
      if (!section[face_key(axis, side)].is_given()) continue;
      settings[side] = section[face_key(axis, side)];
      grid.walls[axis][side] = read_wall(settings[side], context);
    }
    if (context.knows_model && config["grid"].is_sound() && settings[0].is_sound() && settings[1].is_sound()) {
      check_axis_walls(grid, axis, settings);
    }
  }
  if (context.knows_model) section.reject_unread();
  resolve_walls(section, context);
}

}  // namespace fdtd::config
