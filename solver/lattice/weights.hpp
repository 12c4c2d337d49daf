#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solver/model/grid.hpp"
#include "solver/model/shape.hpp"

namespace fdtd {

/// A coordinate in cells above node 0. One that misses a sample only by rounding is put on it.
double in_cells(const Grid& grid, int axis, double coordinate);

/// What a region covers of one axis, in cells above node 0.
struct Extent {
  double low = 0;
  double high = 0;
  bool is_whole_period = false;
  bool operator==(const Extent&) const = default;
};

/// A region ends at a wall. It goes on through a periodic seam, but never covers a place twice.
Extent extent_of(const Grid& grid, const Region& region, int axis);

/// The first of the model's axes along which a region has no size.
std::optional<int> flat_axis(const Grid& grid, const Region& region);

/// The part of the cell around sample `i` of `c` that lies inside the grid, along one axis: 1/2 on a wall, else 1.
double share_inside(const Grid& grid, Component c, int axis, int i);

/// A weight for each of some consecutive samples along an axis. They may pass a wall.
struct AxisWeights {
  int first = 0;
  std::vector<double> values{1.0};

  int end() const { return first + static_cast<int>(values.size()); }
  double at(int i) const { return values[static_cast<std::size_t>(i - first)]; }
  double& at(int i) { return values[static_cast<std::size_t>(i - first)]; }
};

/// The share of the way from `start` to one cell above it that lies below `position`.
double share_below(const Grid& grid, int axis, double start, double position);
/// Linear interpolation of `c` at a position.
AxisWeights point_weights(const Grid& grid, Component c, int axis, double position);
/// A density of 1 over an extent, shared between neighbouring samples so that it stays even and keeps its integral.
AxisWeights integrated_weights(const Grid& grid, Component c, int axis, const Extent& extent);
/// The share of the cell around each sample that lies within an extent.
AxisWeights overlap_weights(const Grid& grid, Component c, int axis, const Extent& extent);
/// 1 for each sample in or on an extent, of those that lie `shift` above the nodes. There may be none.
AxisWeights enclosed_weights(const Extent& extent, double shift);

/// Weights over a box of samples: the product of one factor an axis.
struct BoxWeights {
  std::array<AxisWeights, 3> axes{};

  Box box() const {
    return {{axes[0].first, axes[1].first, axes[2].first}, {axes[0].end(), axes[1].end(), axes[2].end()}};
  }
  double at(Index3 sample) const { return axes[0].at(sample.x) * axes[1].at(sample.y) * axes[2].at(sample.z); }
};

/// Linear interpolation of a component at a point.
BoxWeights point_weights(const Grid& grid, Component c, const Vec3& point);

}  // namespace fdtd
