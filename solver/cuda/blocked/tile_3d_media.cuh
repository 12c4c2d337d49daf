#pragma once

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/streaming.cuh"
#include "solver/cuda/blocked/tile_3d_site.cuh"

namespace fdtd {

/// The three components of E at a pack, as one wide value. They relax together, and so wait for memory together.
template <class Real>
struct ElectricVector {
  using Part = GpuPack<Real>;
  using Value = Pack<Real, 3 * Part::width>;

  Part* parts;

  template <class PartOf>
  __device__ __forceinline__ static Value join(const PartOf& part_of) {
    const Part all[] = {part_of(0), part_of(1), part_of(2)};
    return Value::generate([&](int i) { return all[i / Part::width].lanes[i % Part::width]; });
  }
  __device__ __forceinline__ static Part part(const Value& value, int axis) {
    return Part::generate([&](int i) { return value.lanes[axis * Part::width + i]; });
  }

  __device__ Value field(Component /*c*/) const {
    return join([&](int axis) { return parts[axis]; });
  }
  __device__ void set(Component /*c*/, const Value& value) {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) parts[axis] = part(value, axis);
  }
};

/// Their tables and state. The state comes from a ring, and goes back there or to main memory.
template <class Real>
struct ElectricVectorData {
  using Vector = ElectricVector<Real>;
  using Part = typename Vector::Part;

  const Real* tables;
  int table_rows;  // of one component
  Part* ring;
  int ring_next;
  int states;  // of one component
  const Tile3dStep& step;
  Real* target;

  __device__ auto table(int k) const {
    return Vector::join([&](int axis) { return Part::load(tables + (axis * table_rows + k) * brick_length); });
  }
  __device__ auto state(int k) const {
    return Vector::join([&](int axis) { return ring[(axis * states + k) * ring_next]; });
  }
  __device__ void set_state(int k, const typename Vector::Value& value) const {
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!step.is_last) ring[(axis * states + k) * ring_next] = Vector::part(value, axis);
      if (step.is_last && step.is_owned)
        stream_out(Vector::part(value, axis), target + (axis * states + k) * brick_length);
    }
  }
};

/// One thread's coefficients and poles in a streamed tile. It keeps the brick of each plane that is being stepped.
template <class Real, Media3d Media>
class Tile3dMedia {
  using Value = GpuPack<Real>;

 public:
  /// The first `cached_rows` of the palette lie at the start of `shared`.
  __device__ Tile3dMedia(const Pass<Real>& pass, const Tile3d& tile, Value* shared, Value* scratch,
                         unsigned cached_rows, int x)
      : pass_(pass),
        tile_(tile),
        shared_(shared),
        scratch_(scratch),
        cached_rows_(cached_rows),
        lane_(MediaView<Real>::lane_of(x)) {}

  /// Moves up a plane. The brick at `offset`, if it `exists`, is that of the plane after the next.
  __device__ __forceinline__ void turn(bool exists, std::int64_t offset) {
    FDTD_UNROLL
    for (int level = deepest_pass_3d - 1; level > 0; --level) by_level_[level] = by_level_[level - 1];
    by_level_[0] = next_;
    next_ = after_next_;
    after_next_ =
        exists ? stream_brick(pass_.media.bricks + static_cast<std::uint64_t>(offset) / brick_length) : Brick{};
  }

  /// Starts to copy the poles of the next plane into `step`'s slot of the ring.
  __device__ __forceinline__ void fetch_poles(const Tile3dStep& step) const {
    const int rows = next_.poles() * pass_.media.format.state_rows_per_pole();
    if (rows == 0) return;
    const Real* source = pass_.state + pass_.media.state_of(next_, lane_);
    const int place = place_in_ring(step);
    const int next = tile_.pole_ring.next;
    if (tile_.poles_are_shared) {
#pragma unroll 1
      for (int row = 0; row < rows; row += 3) {
        for (int k = row; k < row + 3; ++k)
          __pipeline_memcpy_async(shared_ + place + k * next, source + k * brick_length, sizeof(Value));
      }
    } else {
#pragma unroll 1
      for (int k = 0; k < rows; ++k) scratch_[place + k * next] = Value::load(source + k * brick_length);
    }
  }

  /// The threads of a brick share out its lines.
  __device__ __forceinline__ void prefetch_poles() const {
    constexpr int line = 128 / sizeof(Real);
    const int samples = next_.poles() * pass_.media.format.state_rows_per_pole() * brick_length;
    const Real* source = pass_.state + pass_.media.state_of(next_, 0);
#pragma unroll 1
    for (int k = lane_ / Value::width * line; k < samples; k += brick_length / Value::width * line)
      prefetch_to_l2(source + k);
  }

  __device__ __forceinline__ void load_magnetic_gains(int level, Value (&gains)[3]) const {
    const Real* entry = pass_.media.entry_of(brick_at(level), lane_);
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Component c = magnetic(axis);
      gains[axis] = pass_.has_uniform_gain(c)
                        ? Value::all(pass_.uniform_gains[index_of(c)])
                        : Value::load_constant(entry + gain_slot(Model::maxwell3d, c) * brick_length);
    }
  }

  /// Relaxes E, and gives the site its gains. A warp whose bricks are all common ones stays within shared memory.
  __device__ __forceinline__ void prepare_electric(const Tile3dStep& step, Tile3dSite<Real, Media>& site) const {
    const Brick brick = brick_at(step.level);
    const bool is_on_chip = brick.entry() < cached_rows_ && (Media == Media3d::lossless || tile_.poles_are_shared);
    if (__all_sync(whole_warp, is_on_chip)) {
      prepare_from(reinterpret_cast<const Real*>(shared_) + brick.entry() * brick_length + lane_, shared_, brick, step,
                   site);
    } else {
      prepare_from(pass_.media.entry_of(brick, lane_), tile_.poles_are_shared ? shared_ : scratch_, brick, step, site);
    }
  }

 private:
  __device__ __forceinline__ Brick brick_at(int level) const {
    Brick brick = by_level_[0];
    FDTD_UNROLL
    for (int k = 1; k < deepest_pass_3d; ++k) brick = level == k ? by_level_[k] : brick;
    return brick;
  }

  __device__ __forceinline__ int place_in_ring(const Tile3dStep& step) const {
    const int rows = tile_.poles * pass_.media.format.state_rows_per_pole();
    return step.place_in(tile_.pole_ring) + step.ring_slot * rows * tile_.pole_ring.next;
  }

  __device__ __forceinline__ void prepare_from(const Real* entry, Value* rings, Brick brick, const Tile3dStep& step,
                                               Tile3dSite<Real, Media>& site) const {
    if (Media != Media3d::lossless && brick.is_lossy()) {
      const BrickFormat& format = pass_.media.format;
      const PoleSet poles = format.poles_of(brick);
      const ElectricVectorData<Real> data{entry + format.table_row(0, poles.count) * brick_length,
                                          RelaxTables::count(poles.count),
                                          rings + place_in_ring(step),
                                          tile_.pole_ring.next,
                                          poles.states(),
                                          step,
                                          pass_.next_state + pass_.media.state_of(brick, lane_)};
      ElectricVector<Real> vector{site.fields};
      relax(vector, Component::ex, data, poles);
    }
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) site.gains[axis] = Value::load(entry + axis * brick_length);
  }

  const Pass<Real>& pass_;
  const Tile3d& tile_;
  Value* shared_;
  Value* scratch_;
  unsigned cached_rows_;
  int lane_;  // its place in a brick
  Brick by_level_[deepest_pass_3d];
  Brick next_;
  Brick after_next_;
};

}  // namespace fdtd
