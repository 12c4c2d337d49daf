#pragma once

#include "solver/cuda/tiles.cuh"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// A pass of cuda/blocked over all tiles. Each model's is in a file of its own, since they are slow to compile.
template <class Real>
using BlockedKernel = void (*)(Pass<Real>, TileQueue<Real>);

inline constexpr int string_tiles_per_block = 4;

template <class Real>
BlockedKernel<Real> string_kernel();
template <Model M, class Real>
BlockedKernel<Real> sheet_kernel(int rows);
template <class Real>
BlockedKernel<Real> column_kernel(bool mu_varies);

}  // namespace fdtd
