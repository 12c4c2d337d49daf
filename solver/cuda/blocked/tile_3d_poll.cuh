#pragma once

#include "solver/cuda/blocked/features_3d.cuh"
#include "solver/cuda/blocked/tile_3d_site.cuh"

namespace fdtd {

/// The planes of its tile and the steps of the pass in which a source or a tap acts on a warp.
class FeaturePlanes {
 public:
  FeaturePlanes() = default;
  /// `levels` has one bit each.
  __device__ FeaturePlanes(unsigned first, unsigned end, unsigned levels)
      : bits_(levels == 0 ? 0 : first | (end - first) << 12 | levels << 24) {}

  __device__ bool has_plane(unsigned plane) const { return plane - first() < count(); }
  __device__ bool has_level(int level) const { return (bits_ >> (24 + level) & 1) != 0; }

  /// The least that holds those of all lanes.
  __device__ FeaturePlanes of_warp() const {
    FeaturePlanes all = *this;
    for (int distance = 1; distance < warp_size; distance *= 2) {
      FeaturePlanes other;
      other.bits_ = __shfl_xor_sync(whole_warp, all.bits_, distance);
      all = all.joined(other);
    }
    return all;
  }

  __device__ FeaturePlanes joined(FeaturePlanes other) const {
    if (bits_ == 0 || other.bits_ == 0) return bits_ == 0 ? other : *this;
    return {min(first(), other.first()), max(first() + count(), other.first() + other.count()),
            (bits_ | other.bits_) >> 24};
  }

 private:
  __device__ unsigned first() const { return bits_ & 0xfff; }
  __device__ unsigned count() const { return bits_ >> 12 & 0xfff; }

  unsigned bits_ = 0;
};

/// Finds a warp's sources and taps without a trip to memory: each lane keeps the planes of one, and the lanes vote.
template <class Real>
class FeaturePoll {
 public:
  __device__ FeaturePoll(const Pass<Real>& pass, const Feature* list, const Tile3d& tile, int lanes)
      : pass_(pass), list_(list), tile_(tile), lanes_(lanes) {}

  __device__ __forceinline__ void prepare() {
#pragma unroll 1
    for (int half = 0; half < 2; ++half) {
      const int first = tile_.features.start[half] + lane_index();
#pragma unroll 1
      for (int index = first; index < tile_.features.start[half + 1]; index += warp_size) {
        const FeaturePlanes planes = planes_of(list_[index]);
        of_warp_ = of_warp_.joined(planes);
        if (index == first && half == 0) kept_[0] = planes;
        if (index == first && half == 1) kept_[1] = planes;
      }
    }
    of_warp_ = of_warp_.of_warp();
  }

  /// If not, the warp need not call `drive_and_record` in that plane of the tile.
  __device__ bool may_act_in(int plane) const { return of_warp_.has_plane(plane); }

  /// The whole warp must call it.
  template <Half H, class Site>
  __device__ __forceinline__ void drive_and_record(const Tile3dStep& step, Site& site) const {
    const int plane = step.at.z - tile_.computed.lo.z;
    const int end = tile_.features.start[index_of(H) + 1];
    FeaturePlanes planes = kept_[index_of(H)];
#pragma unroll 1
    for (int first = tile_.features.start[index_of(H)]; first < end; first += warp_size) {
#pragma unroll 1
      for (unsigned left = __ballot_sync(whole_warp, planes.has_plane(plane) && planes.has_level(step.level));
           left != 0; left &= left - 1) {
        act_on_pack<H>(pass_, list_[first + __ffs(static_cast<int>(left)) - 1], step.level, step.at,
                       step.agenda.is_owned(), site);
      }
      const int next = first + warp_size + lane_index();
      planes = next < end ? planes_of(list_[next]) : FeaturePlanes{};
    }
  }

 private:
  __device__ __forceinline__ FeaturePlanes planes_of(const Feature& feature) const {
    const int first_thread = static_cast<int>(threadIdx.x) - lane_index();
    Box of_warp = tile_.computed;
    of_warp.lo.y = tile_.computed.lo.y + first_thread / lanes_;
    of_warp.hi.y = tile_.computed.lo.y + ceil_div(first_thread + warp_size, lanes_);
    const Box met = intersection(feature.box, of_warp);
    if (met.empty()) return {};
    unsigned levels = 0;
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level)
      levels |= pass_.samples_at(feature.every, level) ? 1U << level : 0;
    return {static_cast<unsigned>(met.lo.z - of_warp.lo.z), static_cast<unsigned>(met.hi.z - of_warp.lo.z), levels};
  }

  const Pass<Real>& pass_;
  const Feature* list_;
  const Tile3d& tile_;
  int lanes_;
  FeaturePlanes kept_[2];  // by half
  FeaturePlanes of_warp_;
};

}  // namespace fdtd
