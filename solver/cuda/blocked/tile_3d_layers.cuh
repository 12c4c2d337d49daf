#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/features_3d.cuh"
#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_3d_site.cuh"

namespace fdtd {

/// One thread's part in the CPML and the absorber of a streamed tile. The profiles and the state lie in shared memory.
template <class Real>
class Tile3dLayers {
  using Value = GpuPack<Real>;

 public:
  /// `at` is the thread's pack in any plane.
  __device__ Tile3dLayers(const Pass<Real>& pass, const LayerFaces& faces, const Box& active, const Tile3d& tile,
                          Value* shared, Index3 at, bool has_pack)
      : pass_(pass), faces_(faces), active_(active), tile_(tile), shared_(shared) {
    const bool is_active = has_pack && pack_meets<Value>(at, 0, active.lo.x, active.hi.x) &&
                           pack_meets<Value>(at, 1, active.lo.y, active.hi.y);
    FDTD_UNROLL
    for (const Half half : {Half::first, Half::second}) {
      possible_ |= faces_at<Value>(faces, half, 0, at) | faces_at<Value>(faces, half, 1, at) | across_z;
    }
    possible_ &= is_active ? tile.faces : 0;
  }

  /// All threads of the tile call it, and meet before they step.
  __device__ __forceinline__ void load_profiles() const {
#pragma unroll 1
    for (unsigned left = tile_.faces; left != 0; left &= left - 1) {
      const int index = __ffs(static_cast<int>(left)) - 1;
      const int axis = face_axis(index);
      const int unit = axis == 0 ? Value::width : 1;
      const int first = round_down(max(tile_.computed.lo[axis], faces_.of[index].first), unit);
      const int end = round_up(min(tile_.computed.hi[axis], faces_.of[index].end), unit);
      profiles(tile_.of_face[index], axis).fill(pass_.tables, faces_, index, first, end, tile_.threads);
    }
  }

  /// Those that the thread's pack lies in, one bit each.
  __device__ __forceinline__ unsigned faces_in_plane(int z) const {
    const unsigned met = z < active_.lo.z || z >= active_.hi.z ? 0 : possible_;
    if ((met & across_z) == 0) return met;
    return met & (~across_z | faces_at<Value>(faces_, Half::first, 2, {0, 0, z}) |
                  faces_at<Value>(faces_, Half::second, 2, {0, 0, z}));
  }

  /// Starts to copy the state of `step`'s plane into its slot of the rings.
  template <Half H>
  __device__ __forceinline__ void fetch(const Tile3dStep& step) const {
    for_each_face<H>(step.agenda.faces(H) & ~faces_.absorbers, [&](auto /*axis*/, int index) {
      const LayerFace& face = faces_.of[index];
      const FaceRing ring = tile_.of_face[index].psi;
      const Real* source = pass_.state + offset_in(face.state, step.at);
      FDTD_UNROLL
      for (int which = 0; which < 2; ++which, source += static_cast<int>(face.state.next)) {
        __pipeline_memcpy_async(in_ring(ring, step, which), source, sizeof(Value));
      }
    });
  }

  template <Half H, class Site>
  __device__ __forceinline__ void act(const Tile3dStep& step, Site& site) const {
    const unsigned faces = step.agenda.faces(H);
    for_each_face<H>(faces & ~faces_.absorbers, [&](auto axis, int index) {
      const TileFace own = tile_.of_face[index];
      Value psi[] = {*in_ring(own.psi, step, 0), *in_ring(own.psi, step, 1)};
      act_in_face<Effect::absorb, H, decltype(axis)::value>(site, profiles(own, axis).at(step.at[axis]), psi);
      if (!step.is_last) {
        for (int which = 0; which < 2; ++which) *in_ring(own.psi, step, which) = psi[which];
      } else if (step.agenda.is_owned()) {
        const Strides& state = faces_.of[index].state;
        Real* target = pass_.next_state + offset_in(state, step.at);
        stream_out(psi[0], target);
        stream_out(psi[1], target + static_cast<int>(state.next));
      }
    });
    if (faces_.absorbers == 0) return;
    for_each_face<H>(faces & faces_.absorbers, [&](auto axis, int index) {
      Value unused[2];
      act_in_face<Effect::damp, H, decltype(axis)::value>(site, profiles(tile_.of_face[index], axis).at(step.at[axis]),
                                                          unused);
    });
  }

 private:
  static constexpr unsigned across_z = 3U << first_face(Half::first, 2) | 3U << first_face(Half::second, 2);

  // No GPU has room for a face whose strides need more than 31 bits.
  __device__ static std::int64_t offset_in(const Strides& state, Index3 at) {
    return state.origin + at.x + std::int64_t{at.y} * static_cast<int>(state.row) +
           std::int64_t{at.z} * static_cast<int>(state.plane);
  }

  __device__ __forceinline__ Value* in_ring(const FaceRing& ring, const Tile3dStep& step, int which) const {
    return shared_ + (step.place_in(ring) + (2 * step.ring_slot + which) * ring.next);
  }

  __device__ FaceProfiles<Real> profiles(const TileFace& own, int axis) const {
    return {reinterpret_cast<Real*>(shared_) + own.profiles, axis};
  }

  const Pass<Real>& pass_;
  const LayerFaces& faces_;
  const Box& active_;
  const Tile3d& tile_;
  Value* shared_;
  unsigned possible_ = 0;  // the faces that it lies in, in some plane
};

}  // namespace fdtd
