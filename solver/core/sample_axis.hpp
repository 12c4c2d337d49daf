#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace fdtd {

/// Where the values of an array lie along one axis of space.
struct SampleAxis {
  std::int64_t count = 0;
  std::function<double(std::int64_t)> coordinate;  // of the i-th, in metres
  std::optional<double> spacing;                   // if they are evenly spaced
};

}  // namespace fdtd
