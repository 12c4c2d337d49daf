#include "solver/tiling/rounds.hpp"

#include <algorithm>

namespace fdtd {

std::vector<std::vector<Feature>> independent_rounds(const Plan& plan, Half half) {
  constexpr std::size_t longest_round = 256;  // bounds the search for a clash
  std::vector<std::vector<Feature>> rounds;
  for (const Feature& feature : plan.features) {
    if (feature.half() != half) continue;
    const auto clashes = [&](const Feature& other) {
      const bool both_only_read = feature.effect == Effect::record && other.effect == Effect::record;
      return other.component == feature.component && overlap(other.box, feature.box) && !both_only_read;
    };
    if (rounds.empty() || rounds.back().size() == longest_round || std::ranges::any_of(rounds.back(), clashes)) {
      rounds.emplace_back();
    }
    rounds.back().push_back(feature);
  }
  return rounds;
}

}  // namespace fdtd
