#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "solver/plan/layout.hpp"

namespace fdtd {

/// Arrays laid out like the fields, from which a `TileLoader` copies boxes.
template <class Real>
struct BoxSource {
  const Real* memory = nullptr;
  Strides arrays;
  Box stored;
};

/// Describes one size of box in a `BoxSource` to the copy engine of Hopper and later GPUs.
using BoxMap = CUtensorMap;

/// For copies of one plane of `box.x` by `box.y` samples, from any of the first `arrays` arrays.
template <class Real>
BoxMap make_box_map(const BoxSource<Real>& source, int arrays, Index3 box);

}  // namespace fdtd
