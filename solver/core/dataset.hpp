#pragma once

#include <complex>
#include <cstddef>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace fdtd {

using Complex = std::complex<double>;

/// A named array of SI values on its way to or from a file.
struct Dataset {
  std::string name;                // relative to its group; may hold slashes
  std::vector<std::size_t> shape;  // slowest axis first
  std::variant<std::vector<double>, std::vector<Complex>> values;
  std::string units;
  std::map<std::string, std::variant<double, std::vector<double>>> attributes{};
};

}  // namespace fdtd
