#pragma once

#include <vector>

#include "solver/modes/tridiagonal.hpp"

namespace fdtd {

/// What a plane of symmetry does to the rows of a matrix.
struct RowMirror {
  std::vector<int> images{};  // the row that each goes to; -1 if the matrix does not reach that far
  int sign = 1;
};

/// The pairs, in their order, without those whose vectors the mirror turns into their negatives.
std::vector<Eigenpair> with_symmetry(std::vector<Eigenpair> pairs, const RowMirror& mirror);

}  // namespace fdtd
