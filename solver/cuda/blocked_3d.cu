#include "solver/cuda/blocked.cuh"

// cuda/blocked in 3D: a block walks up a column of the grid, and each plane that it loads passes through a pipeline
// of steps. While plane z arrives, plane z - 1 takes its first step, plane z - 2 its second, and so on. A thread has
// one pack of each plane. Between steps the planes wait in shared memory, where the neighbours along y find them too.
namespace fdtd {
namespace {

template <Component... Some, class Visit>
__device__ __forceinline__ void for_each_of(const Visit& visit) {
  (visit(Some), ...);
}

template <class Real>
struct PlanePacks {
  GpuPack<Real> of[6];
};

/// A thread's pack in the plane being stepped, with the neighbours that the current half-step needs.
template <class Real>
struct PlaneSite {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  PlanePacks<Real> fields;
  Value across_y[3];  // by the axis of the component
  Value across_z[3];
  Value electric_gains[3];
  std::int64_t offset;
  bool is_stored;
  bool mu_varies;

  __device__ Value field(Component c) const { return fields.of[index_of(c)]; }
  __device__ void set(Component c, const Value& value) { fields.of[index_of(c)] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    if (axis > 0) return axis == 1 ? across_y[axis_of(c)] : across_z[axis_of(c)];
    Value shifted = shift_across_lanes(field(c), direction);
    if (direction > 0 && threadIdx.x % plane_lanes == plane_lanes - 1) shifted.lanes[Value::width - 1] = 0;
    return shifted;
  }

  __device__ Value gain(Component c) const {
    if (is_electric(c)) return electric_gains[axis_of(c)];
    if (!mu_varies) return Value::all(pass.uniform_gains[index_of(c)]);
    return load_or_zero<Value>(is_stored, pass.gains[index_of(c)] + offset);
  }
};

template <class Real, bool HasFeatures>
class ColumnTile {
  using Value = GpuPack<Real>;
  static constexpr Model model = Model::maxwell3d;

 public:
  __device__ ColumnTile(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile, Value* shared)
      : pass_(pass), queue_(queue), tile_(tile), shared_(kept_in_register(shared + threadIdx.x)), site_{pass} {
    const auto thread = static_cast<int>(threadIdx.x);
    at_ = {tile.origin.x + thread % plane_lanes * Value::width, tile.origin.y + thread / plane_lanes, tile.owned.lo.z};
    constexpr int warp_rows = warp_size / plane_lanes;
    warp_box_.lo = tile.origin + along(1, warp_index() * warp_rows);
    warp_box_.hi = warp_box_.lo + Index3{plane_lanes * Value::width, warp_rows, 0};
    is_in_grid_ = queue.stored.contains(at_);
    is_owned_ = tile.owned.contains(at_);
  }

  __device__ __forceinline__ void run() {
    const int first = first_plane_;
    const int end = end_plane_ + pass_.steps;
    for (int array = 0; array < 6 * (pass_.steps + 1); ++array) shared_array(array) = Value::all(0);
    __syncthreads();

    PlanePacks<Real> arriving = load_plane(first - pass_.steps);
#pragma unroll 1
    for (int z = first - pass_.steps; z < end; ++z) {
      site_.fields = arriving;
      if constexpr (HasFeatures) {
        warp_box_.lo.z = z - pass_.steps;
        warp_box_.hi.z = z;
        features_.find(queue_.features, tile_, concerns_warp());
      }
      // A load holds up all later ones, so it should find its plane in the L2 cache.
      if (z + 1 < end) arriving = load_plane(z + 1);
      if (z + 2 < end) prefetch_plane(z + 2);
#pragma unroll 1
      for (int level = 0; level < pass_.steps; ++level) step(level, z - 1 - level);
      waiting(pass_.steps, Component::hx) = site_.field(Component::hx);
      waiting(pass_.steps, Component::hy) = site_.field(Component::hy);
      if (is_owned_ && at_.z >= first) store_plane();
      if (pass_.steps == 1) __syncthreads();  // a deeper pipeline has a barrier between a plane's turns anyway
    }
  }

 private:
  __device__ Value& shared_array(int array) const { return shared_[array * blockDim.x]; }
  /// The plane that has taken `level` steps. Of the one that has taken all, only Hx and Hy are kept.
  __device__ Value& waiting(int level, Component c) const {
    return shared_array(4 + 6 * level + (index_of(c) + 3) % 6);
  }
  /// The same pack of another row of the tile; beyond the tile, 0.
  __device__ static Value in_row(const Value& own, int direction) {
    const bool is_in_tile = threadIdx.x + direction * plane_lanes < blockDim.x;
    return load_or_zero<Value>(is_in_tile, (&own + direction * plane_lanes)->lanes);
  }

  __device__ bool is_stored(int z) const { return is_in_grid_ && z >= queue_.stored.lo.z && z < queue_.stored.hi.z; }
  __device__ std::int64_t offset_at(int z) const { return pass_.fields.offset({at_.x, at_.y, z}); }

  __device__ __forceinline__ PlanePacks<Real> load_plane(int z) const {
    PlanePacks<Real> plane;
    const Real* source = pass_.state + offset_at(z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot)
      plane.of[slot] = load_or_zero<Value>(is_stored(z), source + slot * pass_.fields.next);
    return plane;
  }

  __device__ __forceinline__ void prefetch_plane(int z) const {
    const Real* source = pass_.state + offset_at(z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot) {
      if (is_stored(z)) prefetch_to_l2(source + slot * pass_.fields.next);
    }
  }

  __device__ __forceinline__ void store_plane() const {
    Real* target = pass_.next_state + offset_at(at_.z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot) site_.fields.of[slot].store(target + slot * pass_.fields.next);
  }

  // Most planes have the gains of the one below.
  __device__ __forceinline__ void load_gains() {
    if (at_.z >= gain_run_.first && at_.z < gain_run_.end) return;
    const int z = min(max(at_.z, queue_.stored.lo.z), queue_.stored.hi.z - 1);
    gain_run_ = queue_.gain_planes[tile_.first_plane + z - queue_.stored.lo.z];
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      site_.electric_gains[axis] =
          load_or_zero<Value>(is_in_grid_, pass_.gains[index_of(electric(axis))] + offset_at(gain_run_.first));
    }
  }

  // On entry the site holds the plane above, which has taken `level` steps too, and which takes this one's place.
  __device__ __forceinline__ void step(int level, int z) {
    using enum Component;
    at_.z = z;
    site_.offset = offset_at(z);
    site_.is_stored = is_stored(z);
    load_gains();

    const PlanePacks<Real> above = site_.fields;
    for_each_component<model>([&](auto c) { site_.set(c, waiting(level, c)); });
    for_each_of<ex, ey>([&](Component c) { site_.across_z[axis_of(c)] = above.of[index_of(c)]; });
    for_each_of<ex, ez>([&](Component c) { site_.across_y[axis_of(c)] = in_row(waiting(level, c), +1); });
    // No other thread reads these, so they can go at once, and free their registers.
    for_each_of<ey, hx, hy, hz>([&](Component c) { waiting(level, c) = above.of[index_of(c)]; });
    // Each branch compiles without the other's tests.
    if (pass_.has_uniform_gain(hx)) {
      site_.mu_varies = false;
      update<model, Half::first>(site_);
    } else {
      site_.mu_varies = true;
      update<model, Half::first>(site_);
    }
    act<Stage::after_first>(level);

    // Two pairs of arrays take turns, so that one barrier is enough.
    turn_ = 2 - turn_;
    shared_array(turn_) = site_.field(hx);
    shared_array(turn_ + 1) = site_.field(hz);
    __syncthreads();
    for_each_of<ex, ez>([&](Component c) { waiting(level, c) = above.of[index_of(c)]; });
    site_.across_y[axis_of(hx)] = in_row(shared_array(turn_), -1);
    site_.across_y[axis_of(hz)] = in_row(shared_array(turn_ + 1), -1);
    for_each_of<hx, hy>([&](Component c) { site_.across_z[axis_of(c)] = waiting(level + 1, c); });
    act<Stage::before_second>(level);
    update<model, Half::second>(site_);
    act<Stage::after_second>(level);
  }

  __device__ auto concerns_warp() const {
    return [this](const TileFeature& entry) { return touch(entry.feature.box, warp_box_); };
  }

  // A feature's state comes from the old state at the first step and goes to the new one at the last. In between it
  // waits in a ring of planes in the block's scratch memory.
  template <Stage S>
  __device__ __forceinline__ void act(int level) {
    if constexpr (HasFeatures) {
      const auto act_on_pack = [&](auto action, const TileFeature& entry, Real* records) {
        const Feature feature = entry.feature;
        const bool is_owned = is_owned_ && at_.z >= first_plane_ && at_.z < end_plane_;
        auto data = data_without_state<Value, decltype(action)::effect>(pass_, feature, level, at_, records, is_owned);
        const auto plane = static_cast<int>(blockDim.x * Value::width);
        const int place =
            (entry.stash * ring_planes + (at_.z & (ring_planes - 1))) * plane + threadIdx.x * Value::width;
        data.old_state = data.new_state = {queue_.block_scratch() + place, ring_planes * plane};
        if (level == 0) {
          data.old_state = column_at(pass_.state, feature.state, at_);
          for (int k = 0; data.reads && at_.z + 1 < feature.box.hi.z && k < feature.states(); ++k) {
            prefetch_to_l2(data.old_state[k] + feature.state.plane);
          }
        }
        if (level + 1 == pass_.steps) {
          data.new_state = column_at(pass_.next_state, feature.state, at_);
          data.writes = data.writes && is_owned;
        }
        action(site_, data, feature.poles);
      };
      features_.template for_each<model, S>(pass_, queue_.features, tile_, level, concerns_warp(), act_on_pack);
    }
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  Value* shared_;
  PlaneSite<Real> site_;
  int first_plane_ = tile_.owned.lo.z;
  int end_plane_ = tile_.owned.hi.z;
  PlaneRun gain_run_;
  Box warp_box_;  // the samples of this warp that are in the pipeline
  WarpFeatures features_;
  int turn_ = 0;
  Index3 at_;
  bool is_in_grid_;
  bool is_owned_;
};

template <class Real>
__global__ __launch_bounds__(most_plane_threads,
                             1) void advance_columns(const __grid_constant__ Pass<Real> pass,
                                                     const __grid_constant__ TileQueue<Real> queue) {
  extern __shared__ __align__(16) std::byte column_memory[];
  auto* shared = reinterpret_cast<GpuPack<Real>*>(column_memory);
  follow_last_pass();
  for (auto index = static_cast<int>(blockIdx.x); index < queue.count; index = queue.draw_next()) {
    const Tile& tile = queue.tiles[index];
    if (tile.has_features()) {
      ColumnTile<Real, true>(pass, queue, tile, shared).run();
    } else {
      ColumnTile<Real, false>(pass, queue, tile, shared).run();
    }
  }
}

}  // namespace

template <class Real>
BlockedKernel<Real> column_kernel() {
  return advance_columns<Real>;
}

template BlockedKernel<float> column_kernel<float>();
template BlockedKernel<double> column_kernel<double>();

}  // namespace fdtd
