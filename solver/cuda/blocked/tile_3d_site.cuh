#pragma once

#include "solver/cuda/blocked/warp.cuh"
#include "solver/stepping/pass.hpp"
#include "solver/tiling/tile_3d.hpp"

// How a thread of the streamed 3D kernel holds its part of a tile.
namespace fdtd {

/// A thread's pack in the plane being stepped, with the neighbours that the current half-step needs.
template <class Real, Media3d Media>
struct Tile3dSite {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  Value fields[6];
  Real across_x[3];  // by the axis of the component
  Value across_y[3];
  Value across_z[3];
  Value gains[3];
  Value stretches[3];  // by axis

  __device__ Value field(Component c) const { return fields[index_of(c)]; }
  __device__ void set(Component c, const Value& value) { fields[index_of(c)] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }

  __device__ Value gain(Component c) const {
    return is_magnetic(c) && Media != Media3d::any ? Value::all(pass.uniform_gains[index_of(c)]) : gains[axis_of(c)];
  }

  __device__ Value stretch(Component /*c*/, int axis) const
    requires(Media == Media3d::any)
  {
    return stretches[axis];
  }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    if (axis == 0) return field(c).shifted(direction, across_x[axis_of(c)]);
    return axis == 1 ? across_y[axis_of(c)] : across_z[axis_of(c)];
  }
};

/// Where and when a thread is: on its pack of one plane, which takes the `level`-th step of the pass.
struct Tile3dStep {
  Index3 at;
  int lane = 0;
  int row = 0;
  int level = 0;
  int ring_slot = 0;     // in which this plane's state waits
  bool is_last = false;  // of the pass: the state goes to main memory, and not back into its ring
  bool is_owned = false;

  __device__ int place_in(const Ring& ring) const { return ring.origin + row * ring.row + lane; }
};

/// Where a plane lies in shared memory, which is two rings of planes. A step reads Ex and Ey of the plane above, so
/// they arrive one turn before the other four components, and their ring is one plane longer. Offsets are in packs.
class PlaneSlot {
 public:
  __device__ PlaneSlot(int steps, int pitch)
      : pitch_(pitch), early_end_(2 * (steps + 2) * pitch), late_end_(field_packs(steps) * pitch), late_(early_end_) {}

  __device__ int operator[](Component c) const {
    return index_of(c) < 2 ? early_ + index_of(c) * pitch_ : late_ + (index_of(c) - 2) * pitch_;
  }

  __device__ PlaneSlot above() const {
    PlaneSlot next = *this;
    next.early_ = early_ + 2 * pitch_ == early_end_ ? 0 : early_ + 2 * pitch_;
    next.late_ = late_ + 4 * pitch_ == late_end_ ? early_end_ : late_ + 4 * pitch_;
    return next;
  }

  __device__ PlaneSlot below() const {
    PlaneSlot next = *this;
    next.early_ = (early_ == 0 ? early_end_ : early_) - 2 * pitch_;
    next.late_ = (late_ == early_end_ ? late_end_ : late_) - 4 * pitch_;
    return next;
  }

 private:
  int pitch_;

  int early_end_;
  int late_end_;
  int early_ = 0;
  int late_;
};

}  // namespace fdtd
