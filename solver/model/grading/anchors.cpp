#include "solver/model/grading/anchors.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "solver/model/grading/segments.hpp"
#include "solver/model/grid.hpp"

namespace fdtd::grading {
namespace {

struct Candidate {
  double x = 0;
  int votes = 0;
};

// The different places within (low, high) and outside the even stretch, rising.
std::vector<Candidate> tally(std::vector<double> places, const AxisDemands& demands, const SizeProfile& profile,
                             double low, double high) {
  std::ranges::sort(places);
  std::vector<Candidate> candidates;
  for (const double x : places) {
    if (x <= low || x >= high || (demands.even && x >= (*demands.even)[0] && x <= (*demands.even)[1])) continue;
    if (candidates.empty() || x - candidates.back().x > position_tolerance * profile.at(x)) candidates.push_back({x});
    ++candidates.back().votes;
  }
  return candidates;
}

}  // namespace

bool has_near(const std::vector<double>& rising, double x, double slack) {
  const auto found = std::ranges::lower_bound(rising, x - slack);
  return found != rising.end() && *found <= x + slack;
}

// Of two that are too near, one that is also preferred wins, as where a copper trace lies on its board. Ties go to the
// one nearer the middle, which keeps a symmetric scene's anchors symmetric.
std::vector<double> required_anchors(const AxisDemands& demands, const SizeProfile& profile) {
  std::vector<Candidate> candidates = tally(demands.required, demands, profile, demands.low, demands.high);
  std::vector<double> places;
  std::ranges::transform(candidates, std::back_inserter(places), &Candidate::x);
  std::vector<double> preferred = demands.preferred;
  std::ranges::sort(preferred);
  const double middle = demands.middle();
  for (Candidate& candidate : candidates) {
    const double cell = profile.at(candidate.x);
    if (has_near(preferred, candidate.x, position_tolerance * cell)) ++candidate.votes;
    const bool is_beside_its_image = 2 * std::abs(candidate.x - middle) < sliver_share * cell &&
                                     has_near(places, 2 * middle - candidate.x, position_tolerance * cell);
    if (is_beside_its_image) candidate.x = middle;
  }
  std::ranges::stable_sort(candidates, {}, [&](Candidate c) { return std::pair(-c.votes, std::abs(c.x - middle)); });

  std::set<double> anchors{demands.low, demands.high};
  if (demands.even) anchors.insert(demands.even->begin(), demands.even->end());
  for (const Candidate& candidate : candidates) {
    const auto above = anchors.lower_bound(candidate.x);
    const double gap = std::min(*above - candidate.x, candidate.x - *std::prev(above));
    if (gap >= sliver_share * profile.at(candidate.x)) anchors.insert(candidate.x);
  }
  return {anchors.begin(), anchors.end()};
}

// A segment that whole cells fit badly loses its preferred ends, until none is left.
std::vector<double> with_preferred(const AxisDemands& demands, const SizeProfile& profile,
                                   std::vector<double> anchors) {
  const double least_fit = std::max(0.83, std::pow(demands.growth, -0.7));
  const std::vector<double> required = anchors;
  for (const Candidate& candidate : tally(demands.preferred, demands, profile, required.front(), required.back())) {
    if (!has_near(required, candidate.x, position_tolerance * profile.at(candidate.x))) anchors.push_back(candidate.x);
  }
  std::ranges::sort(anchors);
  for (std::size_t before = 0; before != anchors.size();) {
    before = anchors.size();
    std::vector<double> misfits;
    for (std::size_t i = 1; i < anchors.size(); ++i) {
      const SizeProfile part = profile.part(anchors[i - 1], anchors[i]);
      const double mean_cell = (anchors[i] - anchors[i - 1]) / cell_count(part);
      if (mean_cell < least_fit * part.least()) misfits.insert(misfits.end(), {anchors[i - 1], anchors[i]});
    }
    std::erase_if(anchors, [&](double x) { return has_near(misfits, x, 0) && !has_near(required, x, 0); });
  }
  return anchors;
}

}  // namespace fdtd::grading
