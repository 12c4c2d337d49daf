#include "solver/model/grading/size_profile.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace fdtd::grading {
namespace {

// The least of overlapping limits, as limits that follow each other.
std::vector<CellLimit> strictest(std::vector<CellLimit> limits) {
  std::vector<double> ends;
  for (const CellLimit& limit : limits) ends.insert(ends.end(), {limit.low, limit.high});
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::ranges::sort(limits, {}, &CellLimit::low);

  const auto is_looser = [](const CellLimit& a, const CellLimit& b) { return a.cell > b.cell; };
  std::priority_queue<CellLimit, std::vector<CellLimit>, decltype(is_looser)> begun;
  std::vector<CellLimit> steps;
  auto next = limits.begin();
  for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
    while (next != limits.end() && next->low <= ends[i]) begun.push(*next++);
    while (begun.top().high <= ends[i]) begun.pop();
    if (steps.empty() || steps.back().cell != begun.top().cell) steps.push_back({ends[i], 0, begun.top().cell});
    steps.back().high = ends[i + 1];
  }
  return steps;
}

}  // namespace

SizeProfile::SizeProfile(const std::vector<CellLimit>& limits, double slope) {
  const std::vector<CellLimit> steps = strictest(limits);
  std::vector<double> sizes{steps.front().cell};  // at the ends of the steps
  for (const CellLimit& step : steps) {
    sizes.back() = std::min(sizes.back(), step.cell);
    sizes.push_back(std::min(step.cell, sizes.back() + slope * (step.high - step.low)));
  }
  for (std::size_t i = steps.size(); i-- > 0;) {
    sizes[i] = std::min(sizes[i], sizes[i + 1] + slope * (steps[i].high - steps[i].low));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto [low, high, cell] = steps[i];
    SizeProfile step;
    step.knots_ = {{low, cell}, {high, cell}};
    step = step.under_line(low, sizes[i], slope).under_line(high, sizes[i + 1], -slope);
    knots_.insert(knots_.end(), step.knots_.begin() + (i == 0 ? 0 : 1), step.knots_.end());
  }
}

double SizeProfile::at(double x) const {
  const auto above = std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, x, {}, &Knot::x);
  const Knot& below = above[-1];
  return std::lerp(below.size, above->size, std::clamp((x - below.x) / (above->x - below.x), 0.0, 1.0));
}

double SizeProfile::least() const { return std::ranges::min(knots_, {}, &Knot::size).size; }
double SizeProfile::greatest() const { return std::ranges::max(knots_, {}, &Knot::size).size; }

double SizeProfile::cells_between(Knot from, Knot to) {
  const double rise = (to.size - from.size) / from.size;
  return (to.x - from.x) / from.size * (rise == 0 ? 1 : std::log1p(rise) / rise);
}

double SizeProfile::cells() const {
  double sum = 0;
  for (std::size_t i = 1; i < knots_.size(); ++i) sum += cells_between(knots_[i - 1], knots_[i]);
  return sum;
}

SizeProfile SizeProfile::part(double low, double high) const {
  SizeProfile cut;
  cut.knots_.push_back({low, at(low)});
  auto knot = std::ranges::upper_bound(knots_, low, {}, &Knot::x);
  for (; knot != knots_.end() && knot->x < high; ++knot) cut.knots_.push_back(*knot);
  cut.knots_.push_back({high, at(high)});
  return cut;
}

SizeProfile SizeProfile::under_line(double x, double size, double slope) const {
  const auto line = [&](double place) { return size + slope * (place - x); };
  SizeProfile lowered;
  const Knot* before = nullptr;
  for (const Knot& knot : knots_) {
    const double excess = knot.size - line(knot.x);
    if (const double earlier = before ? before->size - line(before->x) : 0; earlier * excess < 0) {
      const double crossing = std::lerp(before->x, knot.x, earlier / (earlier - excess));
      if (crossing > before->x && crossing < knot.x) lowered.knots_.push_back({crossing, line(crossing)});
    }
    lowered.knots_.push_back({knot.x, std::min(knot.size, line(knot.x))});
    before = &knot;
  }
  return lowered;
}

std::vector<double> SizeProfile::nodes(int count) const {
  double too_low = (knots_.back().x - knots_.front().x) / count;
  double too_high = greatest();
  const bool is_flat = too_low <= least();
  while (!is_flat && too_high > too_low * (1 + 1e-14)) {
    const double middle = (too_low + too_high) / 2;
    (under(middle).cells() > count ? too_low : too_high) = middle;
  }
  const SizeProfile fitted = under(too_low);
  const double stride = fitted.cells() / count;

  std::vector<double> nodes{knots_.front().x};
  double passed = 0;
  for (std::size_t i = 1; i < fitted.knots_.size(); ++i) {
    const Knot from = fitted.knots_[i - 1];
    const Knot to = fitted.knots_[i];
    const double slope = (to.size - from.size) / (to.x - from.x);
    const double within = cells_between(from, to);
    while (std::ssize(nodes) < count) {
      const double way = static_cast<double>(nodes.size()) * stride - passed;
      if (way > within) break;
      nodes.push_back(from.x + from.size * (slope == 0 ? way : std::expm1(slope * way) / slope));
    }
    passed += within;
  }
  nodes.push_back(knots_.back().x);
  return nodes;
}

}  // namespace fdtd::grading
