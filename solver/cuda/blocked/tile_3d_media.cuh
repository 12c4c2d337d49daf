#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/electric_vector.cuh"
#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_3d_site.cuh"
#include "solver/tiling/tiling_3d.hpp"

namespace fdtd {

/// One row of a palette's entry. Where it is uniform one value will do, at a quarter of the traffic.
template <bool IsUniform, class Real>
__device__ __forceinline__ GpuPack<Real> load_row(const Real* entry, int row) {
  return IsUniform ? GpuPack<Real>::all(entry[row * brick_length]) : GpuPack<Real>::load(entry + row * brick_length);
}

/// The tables and state of an `ElectricVector`. The state comes from a ring, and goes back there or to main memory.
template <class Real, bool IsUniform>
struct ElectricVectorData {
  using Vector = ElectricVector<Real>;
  using Part = typename Vector::Part;

  const Real* tables;
  Part* ring;
  Real* target;
  PoleSet poles;
  bool stays;
  bool leaves;

  __device__ auto table(int k) const {
    return Vector::join(
        [&](int axis) { return load_row<IsUniform>(tables, axis * RelaxTables::count(poles.count) + k); });
  }
  __device__ auto state(int k) const {
    return Vector::join([&](int axis) { return ring[(axis * poles.states() + k) * PoleRing::group]; });
  }
  __device__ void set_state(int k, const typename Vector::Value& value) const {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (stays) ring[(axis * poles.states() + k) * PoleRing::group] = Vector::part(value, axis);
    }
    if (!leaves) return;
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      stream_out(Vector::part(value, axis), target + (axis * poles.states() + k) * brick_length);
  }
};

/// Calls `visit(poles, how many at once)`, with a constant for the commonest media, whose addresses then cost no
/// arithmetic.
template <bool HasRoomForTwo, class Visit>
__device__ __forceinline__ void with_constant_poles(PoleSet poles, const Visit& visit) {
  if (poles.count == 1 && poles.has_currents) {
    visit(PoleSet{1, true}, Constant<1>{});
  } else if (poles.count == 1) {
    visit(PoleSet{1, false}, Constant<1>{});
  } else if (HasRoomForTwo && poles.count == 2 && poles.has_currents) {
    visit(PoleSet{2, true}, Constant<2>{});
  } else {
    visit(poles, Constant<1>{});
  }
}

/// Where the poles' state comes from in a pass, and where it goes.
template <class Real>
struct PoleState {
  const Real* old_state = nullptr;
  Real* new_state = nullptr;
  int rows_a_pole = 0;

  template <class T>
  __device__ T* of(T* state, Brick brick, int lane) const {
    return state + lane + std::uint64_t{brick.first_pole()} * static_cast<unsigned>(rows_a_pole * brick_length);
  }
};

/// One thread's coefficients and poles in a streamed tile. It keeps the brick of each plane that is being stepped.
template <class Real, Media3d Media>
class Tile3dMedia {
  using Value = GpuPack<Real>;
  using BrickBits = std::conditional_t<brick_bytes(Media) == sizeof(Brick), std::uint64_t, std::uint32_t>;

 public:
  __device__ Tile3dMedia(const Pass<Real>& pass, const CachedPalette& cached, const PoleState<Real>& poles,
                         const Tile3d& tile, Value* shared, Value* scratch, int x)
      : pass_(pass),
        cached_(cached),
        poles_(poles),
        shared_(shared),
        scratch_(scratch),
        lane_(MediaView<Real>::lane_of(x)) {
    const auto thread = static_cast<int>(threadIdx.x);
    arriving_ = opaque(shared_address(reinterpret_cast<BrickBits*>(shared + tile.arriving_bricks) + thread));
    if constexpr (may_lose(Media)) {
      ring_ = static_cast<int>(opaque(tile.pole_ring.place(thread, pass.steps)));
      ring_slot_packs_ = tile.pole_ring.arrays * PoleRing::group;
      ring_is_shared_ = tile.pole_ring.is_shared;
    }
  }

  /// Moves up a plane. The brick that was fetched last becomes that of the next.
  __device__ __forceinline__ void turn() {
    FDTD_UNROLL
    for (int level = deepest_pass_3d - 1; level > 0; --level) by_level_[level] = by_level_[level - 1];
    by_level_[0] = next_;
    next_ = *shared_at<BrickBits>(arriving_);
  }

  /// Starts to copy a brick. A plain load would stall each step that waits for any other.
  __device__ __forceinline__ void fetch_brick(bool exists, const Brick* brick) const {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(arriving_),
                 "l"(exists ? brick : pass_.media.bricks), "n"(sizeof(BrickBits)),
                 "r"(exists ? int{sizeof(BrickBits)} : 0)
                 : "memory");
#else
    *shared_at<BrickBits>(arriving_) = exists ? __ldg(reinterpret_cast<const BrickBits*>(brick)) : 0;
#endif
  }

  /// For the next plane. The whole warp must call it.
  __device__ __forceinline__ bool is_uniform() const {
    return may_lose(Media) && __all_sync(whole_warp, ring_is_shared_ && cached_.is_uniform(as_brick(next_).entry()));
  }

  /// Starts to copy the poles of the next plane into a slot of the ring.
  __device__ __forceinline__ void fetch_poles(int ring_slot) const {
    const Real* source = poles_.of(poles_.old_state, as_brick(next_), lane_);
    const int place = ring_ + ring_slot * ring_slot_packs_;
    int rows = as_brick(next_).poles() * poles_.rows_a_pole;
    if (ring_is_shared_) {
#pragma unroll 1
      for (Value* ring = shared_ + place; rows > 0;
           rows -= 3, source += 3 * brick_length, ring += 3 * PoleRing::group) {
        FDTD_UNROLL
        for (int k = 0; k < 3; ++k)
          __pipeline_memcpy_async(ring + k * PoleRing::group, source + k * brick_length, sizeof(Value));
      }
    } else {
#pragma unroll 1
      for (int k = 0; k < rows; ++k) scratch_[place + k * PoleRing::group] = Value::load(source + k * brick_length);
    }
  }

  /// The threads of a brick share out its lines.
  __device__ __forceinline__ void prefetch_poles() const {
    constexpr int line = 128 / sizeof(Real);
    const int samples = as_brick(next_).poles() * poles_.rows_a_pole * brick_length;
    const Real* source = poles_.of(poles_.old_state, as_brick(next_), 0);
#pragma unroll 1
    for (int k = lane_ * (line / Value::width); k < samples; k += brick_length / Value::width * line)
      prefetch_to_l2(source + k);
  }

  __device__ __forceinline__ void load_magnetic_gains(int level, Value (&gains)[3]) const {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) gains[axis] = Value::all(pass_.uniform_gains[index_of(magnetic(axis))]);
    if (!pass_.media.format.mu_varies()) return;
    const Real* entry = entry_of(brick_at(level));
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      gains[axis] = load_row<false>(entry, gain_slot(Model::maxwell3d, magnetic(axis)));
  }

  /// Relaxes E, and gives the site its gains. Media that vary need the registers of H, which it must then `reload`.
  template <class Reload>
  __device__ __forceinline__ void prepare_electric(const Tile3dStep& step, Tile3dSite<Real, Media>& site,
                                                   const Reload& reload) {
    const Brick brick = brick_at(step.level);
    const int place = ring_ + step.ring_slot * ring_slot_packs_;
    if constexpr (!may_lose(Media)) {
      if (brick.entry() != entry_of_gains_) load_gains<false>(pass_.media.entry_of(brick, lane_), site);
      entry_of_gains_ = brick.entry();
    } else if (step.agenda.has_uniform_media()) {
      prepare_from<true>(cached_entry(brick), shared_ + place, brick, step, site);
    } else {
      prepare_from<false>(entry_of(brick), (ring_is_shared_ ? anywhere(shared_) : scratch_) + place, brick, step, site);
      reload();
    }
  }

 private:
  // A pointer that may lead to any kind of memory, for all that the compiler knows.
  template <class T>
  __device__ static T* anywhere(T* pointer) {
    asm("" : "+l"(pointer));
    return pointer;
  }

  __device__ static Brick as_brick(std::uint64_t bits) { return std::bit_cast<Brick>(bits); }

  __device__ __forceinline__ Brick brick_at(int level) const {
    BrickBits bits = by_level_[0];
    FDTD_UNROLL
    for (int k = 1; k < deepest_pass_3d; ++k) bits = level == k ? by_level_[k] : bits;
    return as_brick(bits);
  }

  __device__ const Real* cached_entry(Brick brick) const {
    return reinterpret_cast<const Real*>(shared_) + brick.entry() * brick_length;
  }
  __device__ const Real* entry_of(Brick brick) const {
    return (brick.entry() < cached_.rows ? anywhere(reinterpret_cast<const Real*>(shared_)) : pass_.media.palette) +
           (brick.entry() * brick_length + lane_);
  }

  template <bool IsUniform>
  __device__ __forceinline__ static void load_gains(const Real* entry, Tile3dSite<Real, Media>& site) {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) site.gains[axis] = load_row<IsUniform>(entry, axis);
  }

  template <bool IsUniform>
  __device__ __forceinline__ void prepare_from(const Real* entry, Value* ring, Brick brick, const Tile3dStep& step,
                                               Tile3dSite<Real, Media>& site) const {
    const auto relax_with = [&](PoleSet poles, auto at_once) {
      const int gains = Media == Media3d::any ? pass_.media.format.gains : 3;
      const ElectricVectorData<Real, IsUniform> data{
          entry + gains * brick_length,          ring, poles_.of(poles_.new_state, brick, lane_), poles, !step.is_last,
          step.is_last && step.agenda.is_owned()};
      ElectricVector<Real> vector{site.fields};
      relax<decltype(at_once)::value>(vector, Component::ex, data, poles);
    };
    if (brick.is_lossy()) {
      const PoleSet poles{brick.terms() - 1, pass_.media.format.has_currents};
      if constexpr (std::is_same_v<Real, float>) {
        with_constant_poles<IsUniform>(poles, relax_with);
      } else {
        relax_with(poles, Constant<1>{});
      }
    }
    load_gains<IsUniform>(entry, site);
  }

  const Pass<Real>& pass_;
  const CachedPalette& cached_;
  const PoleState<Real>& poles_;
  Value* shared_;
  Value* scratch_;
  int lane_;  // its place in a brick
  unsigned arriving_ = 0;
  int ring_ = 0;  // its place in the first slot
  int ring_slot_packs_ = 0;
  bool ring_is_shared_ = true;
  unsigned entry_of_gains_ = ~0U;  // most planes have those of the one before
  BrickBits by_level_[deepest_pass_3d]{};
  BrickBits next_ = 0;
};

}  // namespace fdtd
