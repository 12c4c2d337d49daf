#include "solver/lattice/weights.hpp"

#include <algorithm>
#include <cmath>

namespace fdtd {
namespace {

int floor_index(double position) { return static_cast<int>(std::floor(position)); }
int ceil_index(double position) { return static_cast<int>(std::ceil(position)); }

AxisWeights unit_weights(int first, int last) {
  return {first, std::vector<double>(static_cast<std::size_t>(std::max(last - first + 1, 0)), 1.0)};
}

// The integral of max(0, 1 - |x|) up to x.
double area_under_hat(double x) {
  const double rest = 1 - std::min(std::abs(x), 1.0);
  return x < 0 ? rest * rest / 2 : 1 - rest * rest / 2;
}

double area_under_step(double x) { return std::clamp(x + 0.5, 0.0, 1.0); }

// The same for a sample's hat on a graded axis, over the size of its cell. Halfway to a neighbour the hat is 1/2 if
// that is the middle of a cell. On a node, the two cells share in proportion to their sizes.
double area_under_graded_hat(const Grid& grid, int axis, double sample, double x) {
  const double width = grid.width_at(axis, sample);
  const auto halfway_to = [&](int side) {
    return sample == std::floor(sample) ? 0.5 : width / (width + grid.width_at(axis, sample + side));
  };
  const std::array heights{0.0, halfway_to(-1), 1.0, halfway_to(1), 0.0};
  double area = 0;
  for (int half = 0; half < 4; ++half) {
    const double start = half / 2.0 - 1;
    const double part = std::clamp(2 * (x - start), 0.0, 1.0);
    area += part * grid.distance(axis, sample + start, sample + start + 0.5) *
            std::lerp(heights[half], heights[half + 1], part / 2);
  }
  return area / width;
}

// The part within an extent of a shape of unit area around each sample, which is 0 beyond `reach`.
// `area_up_to` takes the sample's position and one relative to it.
template <class Area>
AxisWeights shares_within(const Extent& extent, double shift, double reach, const Area& area_up_to) {
  if (extent.is_whole_period) return unit_weights(0, floor_index(extent.high) - 1);
  const double low = extent.low - shift;
  const double high = extent.high - shift;
  AxisWeights weights{floor_index(low - reach) + 1, {}};
  const int last = std::max(ceil_index(high + reach) - 1, weights.first);
  for (int i = weights.first; i <= last; ++i) {
    weights.values.push_back(area_up_to(i + shift, high - i) - area_up_to(i + shift, low - i));
  }
  return weights;
}

}  // namespace

double in_cells(const Grid& grid, int axis, double coordinate) {
  const double position = grid.position_of(axis, coordinate);
  const double nearest = std::round(2 * position) / 2;
  return std::abs(position - nearest) < position_tolerance ? nearest : position;
}

Extent extent_of(const Grid& grid, const Region& region, int axis) {
  const double cells = grid.cells[axis];
  double low = in_cells(grid, axis, region.min[axis]);
  double high = in_cells(grid, axis, region.max[axis]);
  if (!grid.is_periodic(axis) || std::isinf(high - low)) {
    low = std::clamp(low, 0.0, cells);
    high = std::clamp(high, 0.0, cells);
  }
  if (grid.is_periodic(axis) && high - low > cells - position_tolerance) return {0, cells, true};
  return {low, high};
}

std::optional<int> flat_axis(const Grid& grid, const Region& region) {
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    if (region.min[axis] == region.max[axis]) return axis;
  }
  return std::nullopt;
}

double share_inside(const Grid& grid, Component c, int axis, int i) {
  if (axis >= grid.dimensions() || grid.is_periodic(axis) || is_staggered(c, axis)) return 1;
  return i == 0 || i == grid.cells[axis] ? 0.5 : 1;
}

double share_below(const Grid& grid, int axis, double start, double position) {
  const double share = std::clamp(position - start, 0.0, 1.0);
  if (!grid.is_graded(axis) || share == 0 || share == 1) return share;
  return grid.distance(axis, start, position) / grid.distance(axis, start, start + 1);
}

AxisWeights point_weights(const Grid& grid, Component c, int axis, double position) {
  const double shift = grid.shift(c, axis);
  const int below = floor_index(position - shift);
  double beyond = position - shift - below;
  if (beyond == 0) return {below, {1.0}};
  if (grid.is_graded(axis)) beyond = share_below(grid, axis, below + shift, position);
  return {below, {1 - beyond, beyond}};
}

AxisWeights integrated_weights(const Grid& grid, Component c, int axis, const Extent& extent) {
  return shares_within(extent, grid.shift(c, axis), 1, [&](double sample, double x) {
    return grid.is_graded(axis) ? area_under_graded_hat(grid, axis, sample, x) : area_under_hat(x);
  });
}

AxisWeights overlap_weights(const Grid& grid, Component c, int axis, const Extent& extent) {
  return shares_within(extent, grid.shift(c, axis), 0.5, [&](double sample, double x) {
    return grid.is_graded(axis) ? share_below(grid, axis, sample - 0.5, sample + x) : area_under_step(x);
  });
}

AxisWeights enclosed_weights(const Extent& extent, double shift) {
  return unit_weights(ceil_index(extent.low - shift), floor_index(extent.high - shift));
}

BoxWeights point_weights(const Grid& grid, Component c, const Vec3& point) {
  BoxWeights weights;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    weights.axes[axis] = point_weights(grid, c, axis, extent_of(grid, {point, point}, axis).low);
  }
  return weights;
}

}  // namespace fdtd
