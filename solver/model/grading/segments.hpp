#pragma once

#include <array>
#include <vector>

#include "solver/model/grading/demands.hpp"

namespace fdtd::grading {

/// The steepest slope of a profile whose cells keep within `growth`, rounding included.
double slope_of(double growth);
/// The whole cells that a profile needs.
int cell_count(const SizeProfile& profile);

/// Fills the segments between rising `anchors`, which become nodes. Where two segments meet, and across a periodic
/// seam, the cells keep within the growth too. The first and the last cell are no longer than `end_cells`.
std::vector<double> fill_segments(const AxisDemands& demands, const SizeProfile& profile,
                                  const std::vector<double>& anchors, std::array<double, 2> end_cells);

}  // namespace fdtd::grading
