#pragma once

#include <vector>

#include "solver/model/grading/demands.hpp"

// *Anchors* are the nodes that are placed first. The others fill the segments between them.
namespace fdtd::grading {

/// Required nodes that are closer than this share of the cell that is allowed there become one.
inline constexpr double sliver_share = 1.0 / 16;

/// The ends of the axis and of its even stretch, and the required nodes that leave no sliver. They rise.
std::vector<double> required_anchors(const AxisDemands& demands, const SizeProfile& profile);

/// Adds the preferred nodes between the first and the last of `anchors` that shorten no cell by much.
std::vector<double> with_preferred(const AxisDemands& demands, const SizeProfile& profile, std::vector<double> anchors);

/// Whether a rising list has a value within `slack` of `x`.
bool has_near(const std::vector<double>& rising, double x, double slack);

}  // namespace fdtd::grading
