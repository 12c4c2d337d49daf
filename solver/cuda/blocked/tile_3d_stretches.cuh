#pragma once

#include "solver/cuda/blocked/tile_3d_site.cuh"

namespace fdtd {

/// One thread's stretches in a streamed tile: that along y in registers, and the others in shared memory, as
/// [half][pack along x] and then [plane][half]. They are 1 unless the grid is graded and the sample is stored.
template <class Real>
class Tile3dStretches {
  using Value = GpuPack<Real>;

 public:
  /// All threads of the tile call it, and meet before they step.
  __device__ __forceinline__ void prepare(const Pass<Real>& pass, const Box& stored, const Tile3d& tile, Value* shared,
                                          const Tile3dStep& step) {
    const auto factor = [&](int half, int axis, int i) {
      return pass.is_stretched() && i >= stored.lo[axis] && i < stored.hi[axis] ? pass.stretch[half][axis][i] : Real{1};
    };
    Value* along_x = shared + tile.stretches + step.lane;
    auto* along_z = reinterpret_cast<Real*>(shared + tile.stretches + 2 * widest_tile_3d) - 2 * tile.computed.lo.z;
    FDTD_UNROLL
    for (int half = 0; half < 2; ++half) {
      if (step.row == 0)
        along_x[half * widest_tile_3d] = Value::generate([&](int i) { return factor(half, 0, step.at.x + i); });
      along_y_[half] = factor(half, 1, step.at.y);
      for (int z = tile.computed.lo.z + static_cast<int>(threadIdx.x); z < tile.computed.hi.z; z += tile.threads) {
        along_z[2 * z + half] = factor(half, 2, z);
      }
    }
    along_x_ = opaque(shared_address(along_x));
    along_z_ = opaque(shared_address(along_z));
  }

  __device__ __forceinline__ void load(Half half, int z, Value (&stretches)[3]) const {
    stretches[0] = shared_at<Value>(along_x_)[index_of(half) * widest_tile_3d];
    stretches[1] = Value::all(along_y_[index_of(half)]);
    stretches[2] = Value::all(shared_at<Real>(along_z_ + 2 * int{sizeof(Real)} * z)[index_of(half)]);
  }

 private:
  unsigned along_x_ = 0;
  Real along_y_[2]{};
  unsigned along_z_ = 0;
};

}  // namespace fdtd
