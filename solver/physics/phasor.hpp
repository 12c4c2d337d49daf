#pragma once

#include <cmath>
#include <numbers>

#include "solver/core/portable.hpp"

namespace fdtd {

struct alignas(16) Phasor {
  double re = 0;
  double im = 0;
};

/// exp(2 pi i turns) to 1e-15. It uses no maths library, whose last bit would differ between the CPU and the GPU.
FDTD_PORTABLE Phasor unit_phasor(double turns) {
  const double quarters = std::rint(4 * turns);
  const double angle = 2 * std::numbers::pi * (turns - quarters / 4);
  const double square = angle * angle;

  // Taylor's series by Horner's rule; |angle| <= pi / 4.
  double cosine = 1;
  double sine = 1;
  FDTD_UNROLL
  for (int n = 16; n > 0; n -= 2) {
    cosine = std::fma(square * (-1.0 / (n * (n - 1))), cosine, 1.0);
    sine = std::fma(square * (-1.0 / (n * (n + 1))), sine, 1.0);
  }
  sine *= angle;

  const auto quadrant = static_cast<long long>(quarters) & 3;
  const double sign = quadrant < 2 ? 1 : -1;
  return quadrant % 2 == 0 ? Phasor{sign * cosine, sign * sine} : Phasor{-sign * sine, sign * cosine};
}

}  // namespace fdtd
