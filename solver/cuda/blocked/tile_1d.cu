#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/launch.cuh"
#include "solver/cuda/blocked/warp_tasks.cuh"

// cuda/blocked on a string: a warp holds a tile in registers, each lane a run of consecutive samples, and lanes
// pass their end samples by shuffle. Warps never wait for each other.
namespace fdtd {
namespace {

template <class Real>
struct Tile1dRegisters {
  using Value = GpuPack<Real>;

  Value fields[2][packs_1d];
  Value gains[packs_1d];
};

template <class Real>
struct Tile1dSite {
  using Value = GpuPack<Real>;

  Tile1dRegisters<Real>& registers;
  int index;

  __device__ Value field(Component c) const { return registers.fields[slot_of(Model::wave1d, c)][index]; }
  __device__ Value gain(Component /*c*/) const { return registers.gains[index]; }
  __device__ void set(Component c, const Value& value) { registers.fields[slot_of(Model::wave1d, c)][index] = value; }

  __device__ Value neighbour(Component c, int /*axis*/, int direction) const {
    const int next = index + direction;
    const Value& beside = registers.fields[slot_of(Model::wave1d, c)][(next + packs_1d) % packs_1d];
    Real entering = beside.lanes[direction > 0 ? 0 : Value::width - 1];
    if (next < 0) entering = __shfl_up_sync(whole_warp, entering, 1);
    if (next == packs_1d) entering = __shfl_down_sync(whole_warp, entering, 1);
    return field(c).shifted(direction, entering);
  }
};

template <class Real>
struct GradedTile1dSite : Tile1dSite<Real> {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  int x;

  __device__ Value stretch(Component c, int /*axis*/) const {
    return Value::load(pass.stretch[index_of(half_of(c))][0] + x);
  }
  __device__ Value stretch_below() const { return stretch(Component::v, 0).shifted(-1, pass.stretch[0][0][x - 1]); }
};

template <class Real, bool IsGraded>
class Tile1d {
  using Value = GpuPack<Real>;
  static constexpr Model model = Model::wave1d;

 public:
  __device__ Tile1d(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile)
      : pass_(pass), queue_(queue), tile_(tile), x_(tile.origin.x + lane_index() * packs_1d * Value::width) {}

  template <bool HasFeatures>
  __device__ __forceinline__ void run() {
    load();
    if (HasFeatures && tile_.has_tasks()) tasks_ = WarpTasks(pass_, queue_, tile_, 0);
    if (HasFeatures && tile_.is_lossy) find_lossy_packs();
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      half_step<Half::first, HasFeatures>(level);
      half_step<Half::second, HasFeatures>(level);
    }
    store();
  }

 private:
  __device__ Index3 at(int index) const { return {x_ + index * Value::width, 0, 0}; }
  __device__ std::int64_t offset_of(int index) const { return pass_.fields.offset(at(0)) + index * Value::width; }
  /// Beyond the tiled region lies metal.
  __device__ Brick brick_of(int index) const {
    return at(index).x < queue_.region.hi.x ? pass_.media.brick_at(offset_of(index)) : Brick{};
  }

  __device__ __forceinline__ void load() {
    const auto uniform_gain = static_cast<Real>(tile_.uniform_gains[slot_of(model, Component::v)]);
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      const std::int64_t offset = offset_of(i);
      const bool is_stored = at(i).x < queue_.region.hi.x;
      FDTD_UNROLL
      for (int slot = 0; slot < 2; ++slot) {
        registers_.fields[slot][i] = load_or_zero<Value>(is_stored, pass_.state + slot * pass_.fields.next + offset);
      }
      registers_.gains[i] = Value::all(uniform_gain);
    }
    if (tile_.has_uniform_gains()) return;
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      const Brick brick = brick_of(i);
      registers_.gains[i] = Value::load_constant(pass_.media.entry_of(brick, offset_of(i)));
    }
  }

  // A string has no poles.
  __device__ __forceinline__ void find_lossy_packs() {
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      if (!brick_of(i).is_lossy()) continue;
      const Value loss = brick_data<Value>(pass_, brick_of(i), offset_of(i), 0).table(RelaxTables::loss);
      for (const Real lane : loss.lanes) lossy_packs_ |= lane != 0 ? 1U << i : 0;
    }
  }

  __device__ __forceinline__ void relax_lossy_packs() {
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      if ((lossy_packs_ >> i & 1) == 0) continue;
      Tile1dSite<Real> site{registers_, i};
      const Real* entry = pass_.media.entry_of(brick_of(i), offset_of(i));
      relax(site, Component::v, BrickData<Value>{entry + pass_.media.format.table_row(0, 0) * brick_length}, PoleSet{});
    }
  }

  __device__ __forceinline__ void store() const {
    const Box owned = tile_.owned;
    FDTD_UNROLL
    for (int slot = 0; slot < 2; ++slot) {
      Real* first = pass_.next_state + slot * pass_.fields.next + pass_.fields.offset(at(0));
      FDTD_UNROLL
      for (int i = 0; i < packs_1d; ++i) {
        if (owned.contains(at(i))) registers_.fields[slot][i].store(first + i * Value::width);
      }
    }
  }

  template <Half H, bool HasFeatures>
  __device__ __forceinline__ void half_step(int level) {
    if (HasFeatures && H == lossy_half(model) && lossy_packs_ != 0) relax_lossy_packs();
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      Tile1dSite<Real> site{registers_, i};
      if constexpr (IsGraded) {
        GradedTile1dSite<Real> graded{site, pass_, min(at(i).x, queue_.region.hi.x - Value::width)};
        update<model, H>(graded);
      } else {
        update<model, H>(site);
      }
    }
    if constexpr (HasFeatures) act<H>(level);
  }

  template <Half H>
  __device__ __forceinline__ void act(int level) {
    tasks_.template for_each<model, H>(level, [&](auto action, const TaskHead& /*head*/, const Task& task) {
      constexpr Effect effect = decltype(action)::effect;
      const Feature feature = task.feature;
      // Only its owner records a sample.
      const Box box = effect == Effect::record ? intersection(feature.box, tile_.owned) : feature.box;
      FDTD_UNROLL
      for (int i = 0; i < packs_1d; ++i) {
        FeatureData<Value> data;
        if (!aim_at_table<effect>(pass_, feature, level, feature.table.offset(at(i)), data)) return;
        data.reads = data.writes = max(at(i).x, box.lo.x) < min(at(i + 1).x, box.hi.x);
        Tile1dSite<Real> site{registers_, i};
        action(site, data);
      }
    });
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  int x_;
  unsigned lossy_packs_ = 0;  // one bit each
  WarpTasks tasks_;
  Tile1dRegisters<Real> registers_;
};

template <class Real, bool IsGraded>
__global__ __launch_bounds__(tiles_per_block_1d* warp_size,
                             4) void advance_tiles_1d(const __grid_constant__ Pass<Real> pass,
                                                      const __grid_constant__ TileQueue<Real> queue) {
  admit_next_pass();
  follow_last_pass();
  const auto index = static_cast<int>(blockIdx.x) * tiles_per_block_1d + warp_index();
  if (index >= queue.count) return;
  const Tile& tile = queue.tiles[index];
  if (tile.has_tasks() || tile.is_lossy) {
    Tile1d<Real, IsGraded>(pass, queue, tile).template run<true>();
  } else {
    Tile1d<Real, IsGraded>(pass, queue, tile).template run<false>();
  }
}

}  // namespace

template <class Real>
BlockedKernel<Real> kernel_1d(bool is_graded) {
  return is_graded ? advance_tiles_1d<Real, true> : advance_tiles_1d<Real, false>;
}

template BlockedKernel<float> kernel_1d<float>(bool is_graded);
template BlockedKernel<double> kernel_1d<double>(bool is_graded);

}  // namespace fdtd
