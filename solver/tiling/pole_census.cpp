#include "solver/tiling/pole_census.hpp"

#include <algorithm>

namespace fdtd {

PoleCensus::PoleCensus(const Plan& plan, int first, int end)
    : stored_(plan.layout.stored), width_(stored_.shape().x / brick_length) {
  if (plan.media.poles == 0) return;
  most_.resize(static_cast<std::size_t>(width_) * stored_.shape().y);
  for (int z = std::max(first, stored_.lo.z); z < std::min(end, stored_.hi.z); ++z) {
    const Brick* brick =
        plan.media.bricks.as<Brick>() + plan.layout.fields.offset({stored_.lo.x, stored_.lo.y, z}) / brick_length;
    for (std::uint8_t& most : most_) most = std::max(most, static_cast<std::uint8_t>(brick++->poles()));
  }
}

std::vector<std::uint8_t> PoleCensus::rows(int first, int end) const {
  std::vector<std::uint8_t> rows(most_.size() / width_);
  const int first_brick = std::max(first - stored_.lo.x, 0) / brick_length;
  const int end_brick = std::min(ceil_div(end - stored_.lo.x, brick_length), width_);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (int x = first_brick; x < end_brick; ++x) rows[y] = std::max(rows[y], most_[y * width_ + x]);
  }
  return rows;
}

}  // namespace fdtd
