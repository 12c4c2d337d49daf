#include "solver/model/sampled_array.hpp"

#include <algorithm>

#include "solver/model/tiled_array.hpp"

namespace fdtd {

std::pair<double, double> SampledArray::range() const {
  if (!values) return {tiles->least(), tiles->greatest()};
  const auto [least, greatest] = std::ranges::minmax(*values);
  return {least, greatest};
}

std::span<const double> SampledArray::row_from(Index3 at, int most) const {
  const std::span<const double> row =
      values ? std::span(*values).subspan(Box{{}, shape}.offset(at), shape.x - at.x) : tiles->row_from(at);
  return row.first(std::min<std::size_t>(row.size(), most));
}

}  // namespace fdtd
