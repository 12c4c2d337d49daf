#pragma once

#include <vector>

namespace fdtd {

/// A real symmetric tridiagonal matrix that may close into a ring.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> coupling;  // of each row to the next; the last one couples to row 0
};

struct Eigenpair {
  double value = 0;
  std::vector<double> vector;  // of length 1
};

/// At most `count` eigenpairs with values above `floor`, the largest first. Each takes time in proportion to the rows,
/// where a dense solver would take their cube.
std::vector<Eigenpair> largest_eigenpairs(const Tridiagonal& matrix, int count, double floor);

}  // namespace fdtd
