#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/warp_tasks.cuh"

// cuda/blocked on a string: a warp holds a tile in registers, each lane a stretch of consecutive samples, and lanes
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

  Tile1dRegisters<Real>& stretch;
  int index;

  __device__ Value field(Component c) const { return stretch.fields[slot_of(Model::wave1d, c)][index]; }
  __device__ Value gain(Component /*c*/) const { return stretch.gains[index]; }
  __device__ void set(Component c, const Value& value) { stretch.fields[slot_of(Model::wave1d, c)][index] = value; }

  __device__ Value neighbour(Component c, int /*axis*/, int direction) const {
    const int next = index + direction;
    const Value& beside = stretch.fields[slot_of(Model::wave1d, c)][(next + packs_1d) % packs_1d];
    Real entering = beside.lanes[direction > 0 ? 0 : Value::width - 1];
    if (next < 0) entering = __shfl_up_sync(whole_warp, entering, 1);
    if (next == packs_1d) entering = __shfl_down_sync(whole_warp, entering, 1);
    return field(c).shifted(direction, entering);
  }
};

template <class Real>
class Tile1d {
  using Value = GpuPack<Real>;
  static constexpr Model model = Model::wave1d;

 public:
  __device__ Tile1d(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile)
      : pass_(pass), queue_(queue), tile_(tile), x_(tile.origin.x + lane_index() * packs_1d * Value::width) {}

  template <bool HasFeatures>
  __device__ __forceinline__ void run() {
    load();
    if constexpr (HasFeatures) tasks_ = WarpTasks(queue_, tile_, 0);
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      half_step<Half::first, HasFeatures>(level);
      half_step<Half::second, HasFeatures>(level);
    }
    store();
  }

 private:
  __device__ Index3 at(int index) const { return {x_ + index * Value::width, 0, 0}; }

  __device__ __forceinline__ void load() {
    const Real* gains = pass_.gains[index_of(Component::v)];
    const auto uniform_gain = static_cast<Real>(tile_.uniform_gains[slot_of(model, Component::v)]);
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      const std::int64_t offset = pass_.fields.offset(at(0)) + i * Value::width;
      const bool is_stored = at(i).x < queue_.stored.hi.x;
      FDTD_UNROLL
      for (int slot = 0; slot < 2; ++slot) {
        stretch_.fields[slot][i] = load_or_zero<Value>(is_stored, pass_.state + slot * pass_.fields.next + offset);
      }
      stretch_.gains[i] =
          tile_.has_uniform_gains ? Value::all(uniform_gain) : load_or_zero<Value>(is_stored, gains + offset);
    }
  }

  __device__ __forceinline__ void store() const {
    const Box owned = tile_.owned;
    FDTD_UNROLL
    for (int slot = 0; slot < 2; ++slot) {
      Real* first = pass_.next_state + slot * pass_.fields.next + pass_.fields.offset(at(0));
      FDTD_UNROLL
      for (int i = 0; i < packs_1d; ++i) {
        if (owned.contains(at(i))) stretch_.fields[slot][i].store(first + i * Value::width);
      }
    }
  }

  template <Half H, bool HasFeatures>
  __device__ __forceinline__ void half_step(int level) {
    if constexpr (HasFeatures) act<before(H)>(level);
    FDTD_UNROLL
    for (int i = 0; i < packs_1d; ++i) {
      Tile1dSite<Real> site{stretch_, i};
      update<model, H>(site);
    }
    if constexpr (HasFeatures) act<after(H)>(level);
  }

  template <Stage S>
  __device__ __forceinline__ void act(int level) {
    tasks_.template for_each<model, S>([&](auto action, const TaskHead& /*head*/, const Task& task) {
      constexpr Effect effect = decltype(action)::effect;
      const Feature feature = task.feature;
      // Only its owner records a sample.
      const Box box = effect == Effect::record ? intersection(feature.box, tile_.owned) : feature.box;
      FDTD_UNROLL
      for (int i = 0; i < packs_1d; ++i) {
        FeatureData<Value> data;
        if (!aim_at_table<effect>(pass_, feature, level, feature.table.offset(at(i)), data)) return;
        data.reads = data.writes = max(at(i).x, box.lo.x) < min(at(i + 1).x, box.hi.x);
        Tile1dSite<Real> site{stretch_, i};
        action(site, data, PoleSet{});
      }
    });
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  int x_;
  WarpTasks tasks_;
  Tile1dRegisters<Real> stretch_;
};

template <class Real>
__global__ __launch_bounds__(tiles_per_block_1d* warp_size,
                             4) void advance_tiles_1d(const __grid_constant__ Pass<Real> pass,
                                                      const __grid_constant__ TileQueue<Real> queue) {
  admit_next_pass();
  follow_last_pass();
  const auto index = static_cast<int>(blockIdx.x) * tiles_per_block_1d + warp_index();
  if (index >= queue.count) return;
  const Tile& tile = queue.tiles[index];
  if (tile.has_tasks()) {
    Tile1d<Real>(pass, queue, tile).template run<true>();
  } else {
    Tile1d<Real>(pass, queue, tile).template run<false>();
  }
}

}  // namespace

template <class Real>
BlockedKernel<Real> kernel_1d() {
  return advance_tiles_1d<Real>;
}

template BlockedKernel<float> kernel_1d<float>();
template BlockedKernel<double> kernel_1d<double>();

}  // namespace fdtd
