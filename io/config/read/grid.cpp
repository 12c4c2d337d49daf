#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/config/limits.hpp"
#include "io/config/read/common.hpp"

namespace fdtd::config {
namespace {

void read_model(const Value& value, Context& context) {
  const std::optional<Model> model = value.model();
  context.knows_model = model.has_value();
  context.job.problem.grid.model = model.value_or(Model::tmz);
}

bool is_whole(double cells) { return std::abs(cells - std::round(cells)) <= position_tolerance + 1e-15 * cells; }

// The spacing stays as given, so the size gives way.
int cells_in_size(const Value& size, double length, double spacing, int axis) {
  const double exact = length / spacing;
  const double cells = std::round(exact);
  if (cells < 1 || cells > limits::cells_per_axis) {
    size.reject(
        fmt::format("that is {:g} cells along {}, and the limits are 1 and {}; check the units of size and spacing",
                    exact, "xyz"[axis], limits::cells_per_axis));
    return 1;
  }
  if (!is_whole(exact)) {
    size.warn(fmt::format("that is {:.10g} cells along {}, not a whole number; using {} cells, a size of {:.10g} m",
                          exact, "xyz"[axis], cells, cells * spacing));
  }
  return static_cast<int>(cells);
}

void derive_from_size(const Value& section, Grid& grid, const Vec3& size) {
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    if (!section["spacing"].is_given()) {
      grid.spacing[axis] = size[axis] / grid.cells[axis];
    } else if (!section["cells"].is_given()) {
      grid.cells[axis] = cells_in_size(section["size"], size[axis], grid.spacing[axis], axis);
    } else if (std::abs(size[axis] / grid.spacing[axis] - grid.cells[axis]) > position_tolerance) {
      section.reject("cells, size and spacing disagree; give two of them (--set grid.KEY=null removes one)");
      return;
    }
  }
}

void check_grid_limits(const Value& section, const Grid& grid) {
  const double cells = 1.0 * grid.cells.x * grid.cells.y * grid.cells.z;
  if (cells > limits::cells) {
    section.reject(
        fmt::format("the grid has {:g} cells, too many for any memory: the limit is {:g}; use a wider spacing", cells,
                    static_cast<double>(limits::cells)));
  }
  for (int axis = 0; axis < grid.dimensions() && section.is_sound(); ++axis) {
    if (grid.spacing[axis] < limits::smallest || grid.upper(axis) > limits::largest) {
      section.reject("the grid's lengths are past the limits of 1e-30 m and 1e30 m; check the exponents");
    } else if (std::abs(grid.origin[axis]) / grid.spacing[axis] > 4.0 * limits::cells_per_axis) {
      section["origin"].reject(
          "so far from 0, rounding blurs positions within a cell; check the unit, or move the origin");
    }
  }
}

void resolve_grid(const Value& section, const Grid& grid) {
  std::vector<int> cells;
  std::vector<std::string> spacings;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    cells.push_back(grid.cells[axis]);
    spacings.push_back(exact_text(grid.spacing[axis]));
  }
  section["cells"].resolve_as(fmt::format("[{}]", fmt::join(cells, ", ")));
  section["spacing"].resolve_as(fmt::format("[{}]", fmt::join(spacings, ", ")));
  section["size"].resolve_as("");
}

}  // namespace

void read_grid(const Value& config, Context& context) {
  read_model(config["model"], context);
  const Value section = config["grid"];
  section.open("grid");
  Grid& grid = context.job.problem.grid;
  const auto read_positive = [&](const Value& v) { return read_lengths(v, context, Allow::positive, Scalar::repeats); };

  if (section["cells"].is_given()) grid.cells = read_counts(section["cells"], context);
  if (section["spacing"].is_given()) {
    std::copy_n(read_positive(section["spacing"]).begin(), grid.dimensions(), grid.spacing.begin());
  }
  const Vec3 size = section["size"].is_given() ? read_positive(section["size"]) : Vec3{};
  grid.origin = read_lengths(section["origin"], context, Allow::finite, Scalar::repeats);
  if (!section.is_sound() || !context.knows_model) return;

  const auto is_given = [&](const char* key) { return section[key].is_given(); };
  if (std::ranges::count_if(std::array{"cells", "size", "spacing"}, is_given) < 2) {
    return section.reject("the grid is not determined; give two of cells, size and spacing");
  }
  if (is_given("size")) derive_from_size(section, grid, size);
  check_grid_limits(section, grid);
  resolve_grid(section, grid);
}

}  // namespace fdtd::config
