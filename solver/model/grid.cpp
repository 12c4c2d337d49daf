#include "solver/model/grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "solver/core/errors.hpp"

namespace fdtd {

void Grid::set_nodes(int axis, std::vector<double> coordinates) {
  cells[axis] = static_cast<int>(coordinates.size()) - 1;
  origin[axis] = coordinates.front();
  spacing[axis] = (coordinates.back() - coordinates.front()) / cells[axis];
  graded[axis] = {};
  bool is_even = true;
  for (int i = 0; is_even && i <= cells[axis]; ++i) {
    is_even = std::abs(coordinates[i] - coordinate_at(axis, i)) < 0.01 * tolerance(axis);
  }
  if (is_even) return;
  graded[axis] = GradedAxis(std::move(coordinates));
  spacing[axis] = graded[axis].shortest_cell();
}

std::array<double, 2> Grid::cell_range(int axis, double low, double high) const {
  if (!is_graded(axis)) return {spacing[axis], spacing[axis]};
  const auto first = static_cast<int>(std::floor(low + position_tolerance));
  std::array range{width_at(axis, first + 0.5), width_at(axis, first + 0.5)};
  for (int cell = first + 1; cell < high - position_tolerance; ++cell) {
    const double size = width_at(axis, cell + 0.5);
    range = {std::min(range[0], size), std::max(range[1], size)};
  }
  return range;
}

std::optional<double> Grid::equal_cell(int axis, double low, double high) const {
  const auto [shortest, longest] = cell_range(axis, low, high);
  if (longest > shortest * (1 + position_tolerance)) return std::nullopt;
  return (shortest + longest) / 2;
}

double Grid::even_spacing(int axis) const {
  if (!is_graded(axis)) return spacing[axis];
  throw InputError(fmt::format("this needs equal cells along {}; give the grid one spacing there", "xyz"[axis]));
}

Region Grid::extent() const {
  Region region;
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] = lower(axis);
    region.max[axis] = upper(axis);
  }
  return region;
}

Region Grid::grown(Region region, double margin) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] -= margin * width_at(axis, position_of(axis, region.min[axis]));
    region.max[axis] += margin * width_at(axis, position_of(axis, region.max[axis]));
  }
  return region;
}

Box Grid::nodes() const { return samples(Component::u); }

Box Grid::samples(Component c) const {
  Box box{{}, cells};
  for (int axis = 0; axis < dimensions(); ++axis) box.hi[axis] += is_staggered(c, axis) ? 0 : 1;
  return box;
}

Box Grid::distinct_samples(Component c) const {
  Box box = samples(c);
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (is_periodic(axis)) box.hi[axis] = cells[axis];
  }
  return box;
}

}  // namespace fdtd
