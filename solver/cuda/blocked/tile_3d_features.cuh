#pragma once

#include "solver/cuda/blocked/common_medium.cuh"
#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_3d_site.cuh"
#include "solver/cuda/blocked/warp_tasks.cuh"

// One thread's dealings with the features of a 3D tile.
namespace fdtd {

/// Where and when a thread is: on its pack of one plane, which takes the `level`-th step of the pass.
template <class Real>
struct Tile3dStep {
  const Pass<Real>& pass;
  const TileQueue<Real>& queue;
  Index3 at;
  int level;
  bool is_owned;

  // A feature's state comes from the old state at the first step and goes to the new one at the last. In between it
  // waits in the ring of planes at `local state`.
  __device__ ArraysAt<Real> old_state(const Strides& state, unsigned local_state) const {
    return level == 0 ? arrays_at(pass.state, state, at) : in_ring(local_state);
  }
  __device__ ArraysAt<Real> new_state(const Strides& state, unsigned local_state) const {
    return is_last() ? arrays_at(pass.next_state, state, at) : in_ring(local_state);
  }
  __device__ bool keeps_state() const { return !is_last() || is_owned; }

  __device__ static unsigned ring_size() { return ring_planes * blockDim.x * GpuPack<Real>::width; }

 private:
  __device__ bool is_last() const { return level + 1 == pass.steps; }
  __device__ ArraysAt<Real> in_ring(unsigned local_state) const {
    const unsigned pack = (at.z & (ring_planes - 1)) * blockDim.x + threadIdx.x;
    return {queue.block_scratch() + (local_state + pack * GpuPack<Real>::width), ring_size()};
  }
};

/// A feature's arrays, past the L1 cache. Uniform coefficients come from a single sample.
template <class Value>
struct StreamedData : FeatureData<Value> {
  bool is_uniform = false;

  __device__ Value table(int k) const {
    if (is_uniform) return Value::all(this->reads ? __ldg(this->tables[k]) : 0);
    return stream_in<Value>(this->reads, this->tables[k]);
  }
  __device__ Value state(int k) const { return stream_in<Value>(this->reads, this->old_state[k]); }
  __device__ void set_state(int k, const Value& value) const {
    if (this->writes) stream_out(value, this->new_state[k]);
  }
};

/// The same for a common medium, all loaded at once so that the waits overlap.
template <class Value>
struct LoadedData {
  const StreamedData<Value>& source;
  CommonMedium<typename Value::Real> medium;
  Value states[2];

  __device__ Value table(int k) const { return Value::all(medium.tables[k]); }
  __device__ Value state(int k) const { return states[k]; }
  __device__ void set_state(int k, const Value& value) const { source.set_state(k, value); }
};

/// Any effect but absorb.
template <class Act, class Real>
__device__ __forceinline__ void do_task(Act action, const TaskHead& head, const Feature& feature,
                                        const Tile3dStep<Real>& step, Tile3dSite<Real>& site) {
  using Value = GpuPack<Real>;
  const PoleSet poles = feature.poles;
  StreamedData<Value> data;
  data.reads = meets_lane(head);
  data.writes = data.reads && (Act::effect == Effect::record ? step.is_owned : step.keeps_state());
  data.is_uniform = Act::effect == Effect::relax && head.is_uniform;
  const std::int64_t offset = data.is_uniform ? head.table : feature.table.offset(step.at);
  if (!aim_at_table<Act::effect>(step.pass, feature, step.level, offset, data)) return;
  if constexpr (Act::effect == Effect::relax) {
    data.old_state = step.old_state(feature.state, head.local_state);
    data.new_state = step.new_state(feature.state, head.local_state);
    const bool prefetches = step.level == 0 && data.reads && head.planes.contains(step.at.z + 1);
    for (int k = 0; prefetches && k < poles.states(); ++k) prefetch_to_l2(data.old_state[k] + feature.state.plane);
    if (data.is_uniform && is_common_medium(poles)) {
      const auto load = [&](int k) { return stream_in<Value>(data.reads && k < poles.states(), data.old_state[k]); };
      const LoadedData<Value> loaded{data, {data.tables, poles, data.reads}, {load(0), load(1)}};
      return loaded.medium.with_constant_poles([&](PoleSet constant) { action(site, loaded, constant); });
    }
  }
  action(site, data, poles);
}

/// The CPML. The state of a half-step's first face is asked for before the update, which hides the wait for it.
template <class Real>
class Tile3dCpml {
  using Value = GpuPack<Real>;

 public:
  Tile3dCpml() = default;
  /// `at` is the thread's pack in any plane.
  __device__ Tile3dCpml(const TileQueue<Real>& queue, const Tile& tile, Index3 at) : of_tile_(tile.faces) {
    const auto meets = [&](int axis, int first, int end) {
      return at[axis] + (axis == 0 ? Value::width : 1) > first && at[axis] < end;
    };
    const Box& active = queue.active;
    const bool is_active = meets(0, active.lo.x, active.hi.x) && meets(1, active.lo.y, active.hi.y);
    FDTD_UNROLL
    for (int index = 0; index < face_count; ++index) {
      const int axis = face_axis(index);
      const bool is_met = is_active && (of_tile_ >> index & 1) != 0 &&
                          (axis == 2 || meets(axis, queue.faces[index].first, queue.faces[index].end));
      if (is_met) of_thread_ |= 1U << index;
      if (__any_sync(whole_warp, is_met)) of_warp_ |= 1U << index;
    }
  }

  template <Half H>
  __device__ __forceinline__ void prepare(const Tile3dStep<Real>& step) {
    constexpr int first = H == Half::first ? 0 : faces_per_half;
    const int z = step.at.z;
    waiting_ = of_warp_ & ((1U << faces_per_half) - 1) << first;
    FDTD_UNROLL
    for (int index = first + 4; index < first + faces_per_half; ++index) {
      if (z < step.queue.faces[index].first || z >= step.queue.faces[index].end) waiting_ &= ~(1U << index);
    }
    if (z < step.queue.active.lo.z || z >= step.queue.active.hi.z) waiting_ = 0;
    if (waiting_ != 0) load_state(step);
  }

  template <Half H>
  __device__ __forceinline__ void absorb(const Tile3dStep<Real>& step, Tile3dSite<Real>& site) {
#pragma unroll 1
    while (waiting_ != 0) {
      const int place = next() - (H == Half::first ? 0 : faces_per_half);
      if (place < 2) {
        absorb_along<H, 0>(step, site);
      } else if (place < 4) {
        absorb_along<H, 1>(step, site);
      } else {
        absorb_along<H, 2>(step, site);
      }
      waiting_ &= waiting_ - 1;
      if (waiting_ != 0) load_state(step);
    }
  }

 private:
  struct Data {
    Value tables[2];
    Value& psi;

    __device__ Value table(int k) const { return tables[k]; }
    __device__ Value state(int /*k*/) const { return psi; }
    __device__ void set_state(int /*k*/, const Value& value) const { psi = value; }
  };

  __device__ int next() const { return __ffs(static_cast<int>(waiting_)) - 1; }
  __device__ bool is_met() const { return (of_thread_ >> next() & 1) != 0; }
  // The rings of a tile's faces come first in its scratch memory.
  __device__ unsigned local_state() const {
    return 2 * Tile3dStep<Real>::ring_size() * __popc(of_tile_ & ((1U << next()) - 1));
  }

  __device__ __forceinline__ void load_state(const Tile3dStep<Real>& step) {
    const CpmlFace& face = step.queue.faces[next()];
    const ArraysAt<Real> source = step.old_state(face.state, local_state());
    const int end = next() % faces_per_half < 4 ? step.queue.active.hi.z : face.end;
    FDTD_UNROLL
    for (int which = 0; which < 2; ++which) psi_[which] = stream_in<Value>(is_met(), source[which]);
    if (step.level == 0 && is_met() && step.at.z + 1 < end) {
      for (int which = 0; which < 2; ++which) prefetch_to_l2(source[which] + face.state.plane);
    }
  }

  template <Half H, int Axis>
  __device__ __forceinline__ void absorb_along(const Tile3dStep<Real>& step, Tile3dSite<Real>& site) {
    const CpmlFace& face = step.queue.faces[next()];
    const Real* profile = step.pass.tables + face.table + std::int64_t{step.at[Axis]} * (Axis == 0 ? 1 : row_alignment);
    const auto load = [&](int offset) {
      if (!is_met()) return Value::all(0);
      return Axis == 0 ? Value::load_constant(profile + offset) : Value::all(__ldg(profile + offset));
    };
    const Data first{{load(0), load(face.to_uptake)}, psi_[0]};
    const Data second{{load(face.to_second_table), load(face.to_second_table + face.to_uptake)}, psi_[1]};
    const ArraysAt<Real> target = step.new_state(face.state, local_state());
    Action<Effect::absorb, face_component(H, Axis, 0), Axis>{}(site, first, PoleSet{});
    Action<Effect::absorb, face_component(H, Axis, 1), Axis>{}(site, second, PoleSet{});
    if (is_met() && step.keeps_state()) {
      for (int which = 0; which < 2; ++which) stream_out(psi_[which], target[which]);
    }
  }

  // One bit for each face.
  unsigned of_tile_ = 0;
  unsigned of_warp_ = 0;
  unsigned of_thread_ = 0;
  unsigned waiting_ = 0;  // in this half-step
  Value psi_[2];          // of the first that waits
};

}  // namespace fdtd
