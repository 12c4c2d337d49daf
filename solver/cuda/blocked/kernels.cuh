#pragma once

#include "solver/cuda/blocked/tile_queue.cuh"
#include "solver/stepping/pass.hpp"

namespace fdtd {

/// A pass of cuda/blocked over all tiles of a string or a 2D grid. Each model's is in a file of its own, since they are
/// slow to compile.
template <class Real>
using BlockedKernel = void (*)(Pass<Real>, TileQueue<Real>);

inline constexpr int tiles_per_block_1d = 4;

template <class Real>
BlockedKernel<Real> kernel_1d(bool is_graded);
template <Model M, class Real>
BlockedKernel<Real> kernel_2d(int rows, bool is_graded);

}  // namespace fdtd
