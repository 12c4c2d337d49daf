#pragma once

#include <string>
#include <string_view>

#include "io/config/text/quantity.hpp"

namespace fdtd::config {

/// factor x 10^power_of_ten SI units.
struct Unit {
  Dimension dimension{};
  int power_of_ten = 0;
  double factor = 1;
};

/// Reads "um", "kV/m", "A m" or "A/m^2", in ASCII. Throws InputError if it is unknown, ambiguous or of another kind.
Unit parse_unit(std::string_view text, Dimension expected);

/// "a length, such as 1.55 um"
std::string describe(Dimension dimension);

}  // namespace fdtd::config
