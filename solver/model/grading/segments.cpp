#include "solver/model/grading/segments.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fdtd::grading {
namespace {

class AxisSegment {
 public:
  AxisSegment(SizeProfile profile, std::array<double, 2> ends, bool is_even)
      : profile_(std::move(profile)), ends_(ends), is_even_(is_even) {}

  const std::vector<double>& nodes() const { return nodes_; }
  double end_cell(int side) const { return side == 0 ? nodes_[1] - nodes_[0] : nodes_.end()[-1] - nodes_.end()[-2]; }

  /// Takes effect in `fill`.
  void limit_end_cell(int side, double cell, double slope) {
    // A profile that rises from h makes a first cell of h (exp(slope) - 1) / slope.
    profile_ = is_even_
                   ? profile_.under(cell)
                   : profile_.under_line(ends_[side], cell * slope / std::expm1(slope), side == 0 ? slope : -slope);
    is_stale_ = true;
  }

  /// Returns whether there was anything to do.
  bool fill() {
    if (!std::exchange(is_stale_, false)) return false;
    if (is_even_) profile_ = profile_.under(profile_.least());
    nodes_ = profile_.nodes(cell_count(profile_));
    return true;
  }

 private:
  SizeProfile profile_;
  std::array<double, 2> ends_;
  bool is_even_;
  bool is_stale_ = true;
  std::vector<double> nodes_;
};

}  // namespace

double slope_of(double growth) { return std::log(growth) - 1e-7; }

int cell_count(const SizeProfile& profile) { return std::max(1, static_cast<int>(std::ceil(profile.cells() - 1e-7))); }

// All joints are judged before any segment changes, so that neither direction along the axis is favoured.
std::vector<double> fill_segments(const AxisDemands& demands, const SizeProfile& profile,
                                  const std::vector<double>& anchors, std::array<double, 2> end_cells) {
  const double slope = slope_of(demands.growth);
  std::vector<AxisSegment> segments;
  for (std::size_t i = 1; i < anchors.size(); ++i) {
    const std::array ends{anchors[i - 1], anchors[i]};
    const bool is_even = demands.even && ends[1] > (*demands.even)[0] && ends[0] < (*demands.even)[1];
    segments.emplace_back(profile.part(ends[0], ends[1]), ends, is_even);
  }
  const auto keep_within = [&](AxisSegment& segment, int side, double longest) {
    if (segment.end_cell(side) > longest) segment.limit_end_cell(side, longest * (1 - 1e-6), slope);
  };
  const auto fill_all = [&] {
    bool has_changed = false;
    for (AxisSegment& segment : segments) has_changed = segment.fill() || has_changed;
    return has_changed;
  };
  while (fill_all()) {
    keep_within(segments.front(), 0, end_cells[0]);
    keep_within(segments.back(), 1, end_cells[1]);
    for (std::size_t i = demands.is_periodic ? 0 : 1; i < segments.size(); ++i) {
      AxisSegment& below = i == 0 ? segments.back() : segments[i - 1];
      keep_within(below, 1, demands.growth * segments[i].end_cell(0));
      keep_within(segments[i], 0, demands.growth * below.end_cell(1));
    }
  }
  std::vector<double> nodes{anchors.front()};
  for (const AxisSegment& segment : segments)
    nodes.insert(nodes.end(), segment.nodes().begin() + 1, segment.nodes().end());
  return nodes;
}

}  // namespace fdtd::grading
