#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "solver/core/box.hpp"

namespace fdtd {

/// Copies between two dense arrays of any type, over the samples that their boxes have in common.
inline void paste(std::span<const std::byte> source, const Box& from, std::span<std::byte> target, const Box& to) {
  const Box common = intersection(from, to);
  if (common.empty()) return;
  const std::int64_t width = std::ssize(source) / from.size();
  Box row_starts = common;
  row_starts.hi.x = common.lo.x + 1;
  for_each_sample(row_starts, [&](Index3 at) {
    std::copy_n(source.begin() + from.offset(at) * width, common.shape().x * width,
                target.begin() + to.offset(at) * width);
  });
}

}  // namespace fdtd
