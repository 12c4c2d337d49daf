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

/// All that a thread must do in one plane beyond the plain update. It is worked out once for all steps of the plane.
struct Agenda {
  static constexpr int bits = 16;
  static constexpr unsigned owned = 1U << face_count;
  static constexpr unsigned features = owned << 1;       // the warp may meet sources or taps
  static constexpr unsigned uniform_media = owned << 2;  // all the warp's bricks are cached and uniform

  unsigned items = 0;  // those, and one bit for each face that its pack lies in

  __device__ bool is_owned() const { return (items & owned) != 0; }
  __device__ bool has_features() const { return (items & features) != 0; }
  __device__ bool has_uniform_media() const { return (items & uniform_media) != 0; }
  __device__ unsigned faces(Half half) const { return items & ((1U << faces_per_half) - 1) << first_face(half, 0); }
};

/// Where and when a thread is: on its pack of one plane, which takes the `level`-th step of the pass.
struct Tile3dStep {
  Index3 at;
  int lane = 0;
  int row = 0;
  int level = 0;
  int ring_slot = 0;  // in which this plane's state waits
  Agenda agenda;
  bool is_last = false;  // of the pass: the state goes to main memory, and not back into its ring

  __device__ int place_in(const FaceRing& ring) const { return ring.origin + row * ring.row + lane; }
};

template <class T>
__device__ __forceinline__ T* shared_at(unsigned address) {
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

/// The same value, which the compiler must now keep in a register, and can neither take apart nor work out again.
__device__ __forceinline__ unsigned opaque(unsigned value) { return __shfl_sync(whole_warp, value, lane_index()); }

/// Where a plane lies in shared memory, which is two rings of planes. A step reads Ex and Ey of the
/// plane above, so they arrive one turn before the other four components, and their ring is one plane longer.
class PlaneSlot {
 public:
  __device__ PlaneSlot(int steps, int threads)
      : pitch_(threads * pack_bytes),
        early_end_(2 * (steps + 2) * pitch_),
        late_end_(field_packs(steps) * pitch_),
        late_(early_end_) {}

  /// The offset of a component in bytes, by its index.
  __device__ unsigned operator[](int index) const {
    return index < 2 ? early_ + index * pitch_ : late_ + (index - 2) * pitch_;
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
  unsigned pitch_;
  unsigned early_end_;
  unsigned late_end_;
  unsigned early_ = 0;
  unsigned late_;
};

}  // namespace fdtd
