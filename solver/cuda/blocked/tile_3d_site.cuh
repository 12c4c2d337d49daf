#pragma once

#include "solver/cuda/blocked/warp.cuh"
#include "solver/stepping/pass.hpp"

// How a thread of the 3D cuda/blocked holds its part of a tile.
namespace fdtd {

/// A thread's pack in the plane being stepped, with the neighbours that the current half-step needs.
template <class Real>
struct Tile3dSite {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  Value fields[6];
  Real across_x[3];  // by the axis of the component
  Value across_y[3];
  Value across_z[3];
  Value electric_gains[3];
  Value magnetic_gains[3];

  __device__ Value field(Component c) const { return fields[index_of(c)]; }
  __device__ void set(Component c, const Value& value) { fields[index_of(c)] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }
  __device__ Value gain(Component c) const { return (is_electric(c) ? electric_gains : magnetic_gains)[axis_of(c)]; }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    if (axis == 0) return field(c).shifted(direction, across_x[axis_of(c)]);
    return axis == 1 ? across_y[axis_of(c)] : across_z[axis_of(c)];
  }
};

/// Where a plane lies in shared memory, which is two rings of planes. A step reads Ex and Ey of the plane above, so
/// they arrive one turn before the other four components, and their ring is one plane longer. Offsets are in packs.
class PlaneSlot {
 public:
  __device__ explicit PlaneSlot(int steps)
      : early_end_(2 * (steps + 2) * pitch()), late_end_(early_end_ + 4 * (steps + 1) * pitch()), late_(early_end_) {}

  __device__ int operator[](Component c) const {
    return index_of(c) < 2 ? early_ + index_of(c) * pitch() : late_ + (index_of(c) - 2) * pitch();
  }

  __device__ PlaneSlot above() const {
    PlaneSlot next = *this;
    next.early_ = early_ + 2 * pitch() == early_end_ ? 0 : early_ + 2 * pitch();
    next.late_ = late_ + 4 * pitch() == late_end_ ? early_end_ : late_ + 4 * pitch();
    return next;
  }

  __device__ PlaneSlot below() const {
    PlaneSlot next = *this;
    next.early_ = (early_ == 0 ? early_end_ : early_) - 2 * pitch();
    next.late_ = (late_ == early_end_ ? late_end_ : late_) - 4 * pitch();
    return next;
  }

 private:
  __device__ static int pitch() { return static_cast<int>(blockDim.x); }

  int early_end_;
  int late_end_;
  int early_ = 0;
  int late_;
};

}  // namespace fdtd
