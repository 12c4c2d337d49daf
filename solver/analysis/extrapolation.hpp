#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fdtd {

/// How a result behaves as the cells shrink.
enum class Trend : std::uint8_t {
  unchanged,  // but for rounding
  steady,     // its changes keep their sign and fall as a power of the cell, so it can be extrapolated
  irregular,  // they fall, but follow no power: as with a staircase, or on grids that are still too coarse
  unsettled,  // they do not fall
};

/// A result of any number of points, on infinitely fine cells.
struct Extrapolation {
  Trend trend = Trend::unsettled;
  std::optional<double> order{};  // that the three finest grids show
  std::vector<double> value{};    // the finest grid's own, unless the trend is steady
  std::vector<double> error{};    // of each value; empty if it is unsettled
};

/// `results[k]` is the result on cells that are `factors[k]` times finer than some grid's. There are three factors or
/// more, and they rise. Changes below `noise` mean nothing.
Extrapolation extrapolate(std::span<const double> factors, std::span<const std::vector<double>> results, double noise);

}  // namespace fdtd
