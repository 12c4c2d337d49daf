#include "solver/model/graded_axis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fdtd {
namespace {

struct AxisEnds {
  double low = 0;
  double high = 0;
};

// Continues a rising map of one interval onto another beyond their ends.
template <class Map>
double continued(const Map& map, AxisEnds from, AxisEnds to, double value, bool is_periodic) {
  if (value >= from.low && value <= from.high) return map(value);
  if (!std::isfinite(value)) return value;
  const double turns = std::floor((value - from.low) / (from.high - from.low));
  const double rest = std::clamp(value - from.low - turns * (from.high - from.low), 0.0, from.high - from.low);
  const bool is_mirrored = !is_periodic && std::fmod(turns, 2) != 0;
  const double within = is_mirrored ? to.high - map(from.high - rest) : map(from.low + rest) - to.low;
  return to.low + turns * (to.high - to.low) + within;
}

}  // namespace

GradedAxis::GradedAxis(std::vector<double> nodes) : nodes_(std::move(nodes)), shortest_(HUGE_VAL) {
  for (std::size_t i = 1; i < nodes_.size(); ++i) {
    shortest_ = std::min(shortest_, nodes_[i] - nodes_[i - 1]);
    longest_ = std::max(longest_, nodes_[i] - nodes_[i - 1]);
  }
}

double GradedAxis::coordinate_at(double position, bool is_periodic) const {
  const std::size_t cells = nodes_.size() - 1;
  const auto within = [&](double at) {
    const std::size_t cell = std::min(static_cast<std::size_t>(at), cells - 1);
    return std::lerp(nodes_[cell], nodes_[cell + 1], at - static_cast<double>(cell));
  };
  return continued(within, {0, static_cast<double>(cells)}, {nodes_.front(), nodes_.back()}, position, is_periodic);
}

double GradedAxis::position_of(double coordinate, bool is_periodic) const {
  const auto within = [&](double at) {
    const auto below = std::upper_bound(nodes_.begin() + 1, nodes_.end() - 1, at) - 1;
    return static_cast<double>(below - nodes_.begin()) + (at - below[0]) / (below[1] - below[0]);
  };
  const auto cells = static_cast<double>(nodes_.size() - 1);
  return continued(within, {nodes_.front(), nodes_.back()}, {0, cells}, coordinate, is_periodic);
}

}  // namespace fdtd
