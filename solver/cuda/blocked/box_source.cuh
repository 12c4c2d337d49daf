#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "solver/plan/layout.hpp"

namespace fdtd {

/// Arrays laid out like the fields, from which a `TileLoader` copies boxes of one size.
template <class Real>
struct BoxSource {
  CUtensorMap map{};  // describes them to the copy engine of Hopper and later GPUs
  const Real* memory = nullptr;
  Strides arrays;
  Box stored;
  unsigned box_bytes = 0;
};

class BoxSourceMaker {
 public:
  BoxSourceMaker() = default;
  /// A copy is one plane of `box.x` by `box.y` samples. Maps are made only for a kernel that `uses_copy_engine`.
  BoxSourceMaker(const Layout& layout, Index3 box, bool uses_copy_engine);

  template <class Real>
  BoxSource<Real> make(const Real* memory, int arrays) const;

 private:
  Strides fields_;
  Box stored_;
  Index3 box_;
  PFN_cuTensorMapEncodeTiled_v12000 encode_ = nullptr;
};

}  // namespace fdtd
