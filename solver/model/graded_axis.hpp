#pragma once

#include <vector>

namespace fdtd {

/// The nodes of an axis whose cells differ. Positions count cells from node 0, and are linear within each cell.
/// Beyond its ends the axis repeats if it is periodic, and is mirrored if not.
class GradedAxis {
 public:
  constexpr GradedAxis() = default;
  /// Two or more rising coordinates.
  explicit GradedAxis(std::vector<double> nodes);

  /// Empty for an axis of equal cells.
  constexpr const std::vector<double>& nodes() const { return nodes_; }
  constexpr double shortest_cell() const { return shortest_; }
  constexpr double longest_cell() const { return longest_; }

  double coordinate_at(double position, bool is_periodic) const;
  double position_of(double coordinate, bool is_periodic) const;

 private:
  std::vector<double> nodes_;
  double shortest_ = 0;
  double longest_ = 0;
};

}  // namespace fdtd
