#pragma once

#include "solver/cuda/blocked/warp.cuh"
#include "solver/stepping/pass.hpp"
#include "solver/tiling/feature_lists.hpp"
#include "solver/tiling/layer_faces.hpp"

// What both 3D kernels do at one pack for the layers at the walls, the sources and the taps.
namespace fdtd {

/// The block must meet before it reads the copy.
template <class Description>
__device__ __forceinline__ void copy_to_shared(const Description& from, std::byte* to) {
  for (unsigned k = threadIdx.x; k < sizeof(Description) / sizeof(int4); k += blockDim.x) {
    reinterpret_cast<int4*>(to)[k] = reinterpret_cast<const int4*>(&from)[k];
  }
}

/// Whether the pack that starts at `at` meets the samples from `first` up to `end` along an axis.
template <class Value>
__device__ __forceinline__ bool pack_meets(Index3 at, int axis, int first, int end) {
  return at[axis] + (axis == 0 ? Value::width : 1) > first && at[axis] < end;
}

/// Which of the two faces of a half and an axis a pack lies in, by their bits among all faces.
template <class Value>
__device__ __forceinline__ unsigned faces_at(const LayerFaces& faces, Half half, int axis, Index3 at) {
  unsigned met = 0;
  FDTD_UNROLL
  for (int index = first_face(half, axis); index < first_face(half, axis) + 2; ++index) {
    if (pack_meets<Value>(at, axis, faces.of[index].first, faces.of[index].end)) met |= 1U << index;
  }
  return met;
}

/// Calls `visit(Constant<axis>, index)` for the faces of half H among the bits of `met`, in order.
template <Half H, int Axis = 0, class Visit>
__device__ __forceinline__ void for_each_face(unsigned met, const Visit& visit) {
  if constexpr (Axis < 3) {
    constexpr int first = first_face(H, Axis);
#pragma unroll 1
    for (unsigned left = met >> first & 3; left != 0; left &= left - 1) visit(Constant<Axis>{}, first + (~left & 1));
    for_each_face<H, Axis + 1>(met, visit);
  }
}

/// One component's coefficients and state in a face, in registers.
template <class Value>
struct FaceData {
  Value tables[2];
  Value& psi;

  __device__ Value table(int k) const { return tables[k]; }
  __device__ Value state(int /*k*/) const { return psi; }
  __device__ void set_state(int /*k*/, const Value& value) const { psi = value; }
};

/// The effect E on both components of a face. `profile(k)` counts as `LayerFace::profile` does.
template <Effect E, Half H, int Axis, class Site, class Profile, class Value>
__device__ __forceinline__ void act_in_face(Site& site, const Profile& profile, Value (&psi)[2]) {
  const FaceData<Value> first{{profile(0), profile(1)}, psi[0]};
  const FaceData<Value> second{{profile(2), profile(3)}, psi[1]};
  Action<E, face_component(H, Axis, 0), Axis>{}(site, first);
  Action<E, face_component(H, Axis, 1), Axis>{}(site, second);
}

/// In shared memory a face's profiles lie as [sample along its axis][profile], and along x as [pack][profile].
template <class Real>
class FaceProfiles {
  using Value = GpuPack<Real>;

 public:
  /// `origin` is where those at index 0 lie, or would lie.
  __device__ FaceProfiles(Real* origin, int axis) : origin_(origin), axis_(axis) {}

  /// The `threads` first threads fill those from `first` up to `end`, which along x are whole packs.
  __device__ __forceinline__ void fill(const Real* tables, const LayerFaces& faces, int index, int first, int end,
                                       int threads) const {
    const LayerFace& face = faces.of[index];
    for (auto k = static_cast<int>(threadIdx.x); k < LayerFace::profiles * (end - first); k += threads) {
      const int profile = k % LayerFace::profiles;
      const int i = first + k / LayerFace::profiles;
      const int lane = axis_ == 0 ? i & (Value::width - 1) : 0;
      origin_[LayerFace::profiles * (i - lane) + profile * (axis_ == 0 ? Value::width : 1) + lane] =
          i >= face.first && i < face.end ? tables[faces.table_offset(index, profile, i)] : 0;
    }
  }

  __device__ __forceinline__ auto at(int i) const {
    return [place = origin_ + LayerFace::profiles * i, axis = axis_](int k) {
      if (axis == 0) return Value::load(place + k * Value::width);
      return Value::all(Value::load(place + k / Value::width * Value::width).lanes[k % Value::width]);
    };
  }

 private:
  Real* origin_;
  int axis_;
};

/// A source or a tap that is due, at a pack that it may miss. Only a pack's owner records it.
template <Half H, class Site, class Real>
__device__ __forceinline__ void act_on_pack(const Pass<Real>& pass, const Feature& feature, int level, Index3 at,
                                            bool is_owned, Site& site) {
  using Value = GpuPack<Real>;
  // All that it needs is asked for at once.
  const Box box = feature.box;
  const std::int64_t offset = feature.table.offset(at);
  const Component component = feature.component;
  const bool is_drive = feature.effect == Effect::drive;
  if (!overlap(box, {at, at + Index3{Value::width, 1, 1}}) || !(is_drive || is_owned)) return;

  if (is_drive) {
    const Value value = Value::load_constant(pass.table_memory(feature, Effect::drive, level) + offset);
    Value unused;
    for_each_component<Model::maxwell3d, H>([&](auto c) {
      if (c == component) drive(site, c, FaceData<Value>{{value}, unused});
    });
  } else {
    Real* slot = pass.record_memory(feature, level) + offset;
    for_each_component<Model::maxwell3d, H>([&](auto c) {
      if (c == component) site.field(c).store(slot);
    });
  }
}

}  // namespace fdtd
