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
      possible_ |=
          faces_at<Value>(faces, half, 0, at) | faces_at<Value>(faces, half, 1, at) | 3U << first_face(half, 2);
    }
    possible_ &= is_active ? tile.faces : 0;
  }

  /// All threads of the tile call it, and meet before they step.
  __device__ __forceinline__ void load_profiles() const {
#pragma unroll 1
    for (unsigned left = tile_.faces; left != 0; left &= left - 1) {
      const int index = __ffs(static_cast<int>(left)) - 1;
      const int axis = face_axis(index);
      const LayerFace& face = faces_.of[index];
      const TileFace& own = tile_.of_face[index];
      const int start = max(tile_.computed.lo[axis], face.first);
      for (auto k = static_cast<int>(threadIdx.x); k < LayerFace::profiles * own.profile_next; k += tile_.threads) {
        const int profile = k / own.profile_next;
        const int i = (axis == 0 ? round_down(start, Value::width) : start) + k % own.profile_next;
        const Real value = i >= face.first && i < face.end ? pass_.tables[faces_.table_offset(index, profile, i)] : 0;
        reinterpret_cast<Real*>(shared_)[own.profile + profile * own.profile_next + i] = value;
      }
    }
  }

  /// Starts to copy the state of `step`'s plane into its slot of the rings.
  template <Half H>
  __device__ __forceinline__ void fetch(const Tile3dStep& step) const {
    for_each_face<H>(met<H>(step.at) & ~faces_.absorbers, [&](auto /*axis*/, int index) {
      const ArraysAt<Real> source = arrays_at(pass_.state, faces_.of[index].state, step.at);
      const Ring& ring = tile_.of_face[index].psi;
      for (int which = 0; which < 2; ++which)
        __pipeline_memcpy_async(in_ring(ring, step, which), source[which], sizeof(Value));
    });
  }

  template <Half H>
  __device__ __forceinline__ void prefetch(Index3 at) const {
    for_each_face<H>(met<H>(at) & ~faces_.absorbers, [&](auto /*axis*/, int index) {
      const ArraysAt<Real> source = arrays_at(pass_.state, faces_.of[index].state, at);
      for (int which = 0; which < 2; ++which) prefetch_to_l2(source[which]);
    });
  }

  template <Half H, class Site>
  __device__ __forceinline__ void act(const Tile3dStep& step, Site& site) const {
    const unsigned faces = met<H>(step.at);
    if (faces == 0) return;
    for_each_face<H>(faces & ~faces_.absorbers, [&](auto axis, int index) {
      const TileFace own = tile_.of_face[index];
      Value psi[] = {*in_ring(own.psi, step, 0), *in_ring(own.psi, step, 1)};
      act_in_face<Effect::absorb, H, decltype(axis)::value>(site, profile_at(own, axis, step.at), psi);
      if (!step.is_last) {
        for (int which = 0; which < 2; ++which) *in_ring(own.psi, step, which) = psi[which];
      } else if (step.is_owned) {
        const ArraysAt<Real> target = arrays_at(pass_.next_state, faces_.of[index].state, step.at);
        for (int which = 0; which < 2; ++which) stream_out(psi[which], target[which]);
      }
    });
    if (faces_.absorbers == 0) return;
    for_each_face<H>(faces & faces_.absorbers, [&](auto axis, int index) {
      Value unused[2];
      act_in_face<Effect::damp, H, decltype(axis)::value>(site, profile_at(tile_.of_face[index], axis, step.at),
                                                          unused);
    });
  }

 private:
  template <Half H>
  __device__ __forceinline__ unsigned met(Index3 at) const {
    if (at.z < active_.lo.z || at.z >= active_.hi.z) return 0;
    return possible_ & (15U << first_face(H, 0) | faces_at<Value>(faces_, H, 2, at));
  }

  __device__ __forceinline__ Value* in_ring(const Ring& ring, const Tile3dStep& step, int which) const {
    return shared_ + step.place_in(ring) + (2 * step.ring_slot + which) * ring.next;
  }

  __device__ __forceinline__ auto profile_at(const TileFace& own, int axis, Index3 at) const {
    const Real* first = reinterpret_cast<const Real*>(shared_) + own.profile + at[axis];
    return [first, axis, next = int{own.profile_next}](int k) {
      return axis == 0 ? Value::load(first + k * next) : Value::all(first[k * next]);
    };
  }

  const Pass<Real>& pass_;
  const LayerFaces& faces_;
  const Box& active_;
  const Tile3d& tile_;
  Value* shared_;
  unsigned possible_ = 0;  // the faces that it lies in, in some plane
};

}  // namespace fdtd
