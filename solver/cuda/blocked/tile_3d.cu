#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/tile_3d_features.cuh"
#include "solver/cuda/blocked/tile_loader.cuh"

// cuda/blocked in 3D: a block walks up a column of the grid, and each plane that it fetches passes through a pipeline
// of steps. While plane z takes its first step, plane z - 1 takes its second, and so on. A plane stays in one place in
// shared memory, where each thread updates one pack of it, and finds its neighbours along y.
namespace fdtd {
namespace {

template <Component... Some, class Visit>
__device__ __forceinline__ void for_each_of(const Visit& visit) {
  (visit(Some), ...);
}

/// Who holds the next pack along x.
enum class Beside { same_warp, other_warp, nothing };

enum class Tile3dFeatures { none, faces, any };

template <class Real, Tile3dFeatures Features, bool MuVaries>
class Tile3d {
  using Value = GpuPack<Real>;
  using enum Component;
  static constexpr Model model = Model::maxwell3d;

 public:
  __device__ Tile3d(const Pass<Real>& pass, const TileQueue<Real>& queue, const Tile& tile, Value* shared,
                    CopyBarrier& barrier)
      : pass_(pass),
        queue_(queue),
        tile_(tile),
        loader_(barrier, queue.tile_size.x / Value::width),
        shared_(shared),
        own_(kept_in_register(shared + threadIdx.x)),
        site_{pass} {
    const int lane = static_cast<int>(threadIdx.x) % lanes_;
    const int row = static_cast<int>(threadIdx.x) / lanes_;
    at_ = {origin_.x + lane * Value::width, origin_.y + row, owned_planes_.first};
    const bool is_spare = row >= queue.tile_size.y;  // left over from whole rows
    is_in_grid_ = queue.stored.contains(at_) && !is_spare;
    is_owned_ = tile.owned.contains(at_);
    const auto holder = [&](bool is_tile_edge, int edge_lane) {
      return is_tile_edge || is_spare    ? Beside::nothing
             : lane_index() == edge_lane ? Beside::other_warp
                                         : Beside::same_warp;
    };
    beside_[0] = holder(lane == 0, 0);
    beside_[1] = holder(lane + 1 == lanes_, warp_size - 1);
    has_row_[0] = row > 0;
    has_row_[1] = row + 1 < queue.tile_size.y;
    for_each_of<hx, hy, hz>(
        [&](Component c) { site_.magnetic_gains[axis_of(c)] = Value::all(pass.uniform_gains[index_of(c)]); });
  }

  __device__ __forceinline__ void run() {
    const int first = owned_planes_.first - pass_.steps;
    const int last = owned_planes_.end + pass_.steps - 2;
    PlaneSlot top(pass_.steps);
    __syncthreads();
    loader_.send([&] {
      loader_.open();
      for_each_of<ex, ey>([&](Component c) { fetch(c, first, top); });
      fetch_for_turn(first, top);
    });
    if constexpr (Features != Tile3dFeatures::none) faces_ = Tile3dCpml<Real>(queue_, tile_, at_);
    if constexpr (Features == Tile3dFeatures::any) tasks_ = WarpTasks(queue_, tile_, warp_index());

#pragma unroll 1
    for (int z = first; z <= last; ++z) {
      PlaneSlot slot = top;
      top = top.above();
      loader_.wait_for_block();
      for_each_of<ex, ey>([&](Component c) { site_.set(c, own_[top[c]]); });
      for_each_of<hx, hy>([&](Component c) { site_.across_z[axis_of(c)] = own_[slot[c]]; });

      // While the pipeline fills, the later steps could only reach planes below the owned ones.
      const int levels = min(pass_.steps, (z - first) / 2 + 1);
#pragma unroll 1
      for (int level = 0; level < levels; ++level, slot = slot.below()) {
        enter_plane(z - level);
        prepare<Half::first>(level);
        step_magnetic(level, slot);
        prepare<Half::second>(level);
        __syncthreads();
        if (level == 0 && z < last) {
          loader_.send([&] {
            loader_.open();
            fetch_for_turn(z + 1, top);
          });
        }
        step_electric(level, slot);
      }
      for_each_of<hx, hy>([&](Component c) { finished_[axis_of(c)] = site_.field(c); });
      if (is_owned_ && z - (pass_.steps - 1) >= owned_planes_.first) store_plane();
    }
  }

 private:
  __device__ void fetch(Component c, int z, const PlaneSlot& slot) const {
    loader_.fetch(queue_.fields, index_of(c), {origin_.x, origin_.y, z}, shared_ + slot[c]);
  }

  // What the first step of plane z needs, beyond what that of the plane below did.
  __device__ __forceinline__ void fetch_for_turn(int z, const PlaneSlot& slot) const {
    for_each_of<ex, ey>([&](Component c) { fetch(c, z + 1, slot.above()); });
    for_each_of<ez, hx, hy, hz>([&](Component c) { fetch(c, z, slot); });
    loader_.close();
  }

  __device__ std::int64_t offset_at(int z) const { return pass_.fields.offset({at_.x, at_.y, z}); }

  __device__ __forceinline__ void store_plane() const {
    Real* target = pass_.next_state + offset_at(at_.z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot) {
      stream_out(site_.fields[slot], target + slot * pass_.fields.next);
    }
  }

  // Most planes have the gains of the one before.
  __device__ __forceinline__ void enter_plane(int z) {
    at_.z = z;
    if (gain_run_.contains(z)) return;
    const int stored = min(max(z, queue_.stored.lo.z), queue_.stored.hi.z - 1);
    gain_run_ = queue_.gain_planes[tile_.first_plane + stored - queue_.stored.lo.z];
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto load = [&](Component c) {
        return stream_in<Value>(is_in_grid_, pass_.gains[index_of(c)] + offset_at(gain_run_.first));
      };
      site_.electric_gains[axis] = load(electric(axis));
      if constexpr (MuVaries) site_.magnetic_gains[axis] = load(magnetic(axis));
    }
  }

  // Beyond the tile lie zeros.
  template <int Direction>
  __device__ __forceinline__ void read_across_x(Component c, const PlaneSlot& slot) {
    constexpr bool is_up = Direction > 0;
    Real sample = from_next_lane(site_.field(c), Direction);
    if (beside_[is_up] == Beside::nothing) sample = 0;
    if (beside_[is_up] == Beside::other_warp) sample = own_[slot[c] + Direction].lanes[is_up ? 0 : Value::width - 1];
    site_.across_x[axis_of(c)] = sample;
  }

  template <int Direction>
  __device__ __forceinline__ void read_across_y(Component c, const PlaneSlot& slot) {
    site_.across_y[axis_of(c)] = load_or_zero<Value>(has_row_[Direction > 0], own_[slot[c] + Direction * lanes_].lanes);
  }

  // On entry the site holds Ex and Ey of the plane above, and has this plane's Hx and Hy as its neighbours along z.
  __device__ __forceinline__ void step_magnetic(int level, const PlaneSlot& slot) {
    FDTD_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      site_.set(magnetic(axis), site_.across_z[axis]);
      site_.across_z[axis] = site_.field(electric(axis));
    }
    for_each_of<ez, ey, ex, hz>([&](Component c) { site_.set(c, own_[slot[c]]); });
    for_each_of<ex, ez>([&](Component c) { read_across_y<+1>(c, slot); });
    for_each_of<ey, ez>([&](Component c) { read_across_x<+1>(c, slot); });
    update_with_features<Half::first>(level);
    for_each_of<hx, hy, hz>([&](Component c) { own_[slot[c]] = site_.field(c); });
  }

  __device__ __forceinline__ void step_electric(int level, const PlaneSlot& slot) {
    const bool is_last = level + 1 == pass_.steps;
    for_each_of<hx, hz>([&](Component c) { read_across_y<-1>(c, slot); });
    for_each_of<hy, hz>([&](Component c) { read_across_x<-1>(c, slot); });
    for_each_of<hx, hy>([&](Component c) {
      site_.across_z[axis_of(c)] = finished_[axis_of(c)];
      if (!is_last) site_.across_z[axis_of(c)] = own_[slot.below()[c]];
    });
    update_with_features<Half::second>(level);
    if (!is_last) for_each_of<ex, ey, ez>([&](Component c) { own_[slot[c]] = site_.field(c); });
  }

  __device__ Tile3dStep<Real> step_at(int level) const {
    return {pass_, queue_, at_, level, is_owned_ && owned_planes_.contains(at_.z)};
  }

  template <Half H>
  __device__ __forceinline__ void prepare(int level) {
    if constexpr (Features != Tile3dFeatures::none) faces_.template prepare<H>(step_at(level));
  }

  template <Half H>
  __device__ __forceinline__ void update_with_features(int level) {
    do_tasks<before(H)>(level);
    update<model, H>(site_);
    if constexpr (Features != Tile3dFeatures::none) faces_.template absorb<H>(step_at(level), site_);
    do_tasks<after(H)>(level);
  }

  template <Stage S>
  __device__ __forceinline__ void do_tasks(int level) {
    if constexpr (Features == Tile3dFeatures::any) {
      if (tasks_.is_idle_in(at_.z)) return;
      tasks_.template for_each<model, S>([&](auto action, const TaskHead& head, const Task& task) {
        if (head.planes.contains(at_.z)) do_task(action, head, task.feature, step_at(level), site_);
      });
    }
  }

  const Pass<Real>& pass_;
  const TileQueue<Real>& queue_;
  const Tile& tile_;
  TileLoader<Real, 1> loader_;
  Value* shared_;
  Value* own_;  // this thread's pack of the first array
  Tile3dSite<Real> site_;
  Value finished_[2]{};  // Hx and Hy of the plane that left the pipeline last
  int lanes_ = queue_.tile_size.x / Value::width;
  Index3 origin_ = tile_.origin;
  PlaneRun owned_planes_{tile_.owned.lo.z, tile_.owned.hi.z};
  PlaneRun gain_run_;
  Tile3dCpml<Real> faces_;
  WarpTasks tasks_;
  Index3 at_;
  bool is_in_grid_;
  bool is_owned_;
  Beside beside_[2];  // below and above
  bool has_row_[2];
};

template <class Real, bool MuVaries>
__global__ __launch_bounds__(most_plane_threads,
                             1) void advance_tiles_3d(const __grid_constant__ Pass<Real> pass,
                                                      const __grid_constant__ TileQueue<Real> queue) {
  using Value = GpuPack<Real>;
  extern __shared__ __align__(box_alignment) std::byte memory_3d[];
  __shared__ CopyBarrier barrier;
  __shared__ int next_index;
  auto* shared = reinterpret_cast<Value*>(memory_3d);
  admit_next_pass();
  follow_last_pass();
  for (auto index = static_cast<int>(blockIdx.x); index < queue.count; index = next_index) {
    const Tile& tile = queue.tiles[index];
    if (tile.has_tasks()) {
      Tile3d<Real, Tile3dFeatures::any, MuVaries>(pass, queue, tile, shared, barrier).run();
    } else if (tile.faces != 0) {
      Tile3d<Real, Tile3dFeatures::faces, MuVaries>(pass, queue, tile, shared, barrier).run();
    } else {
      Tile3d<Real, Tile3dFeatures::none, MuVaries>(pass, queue, tile, shared, barrier).run();
    }
    if (threadIdx.x == 0) next_index = queue.tile_on(queue.draw(1), 1);
    __syncthreads();
  }
}

}  // namespace

template <class Real>
BlockedKernel<Real> kernel_3d(bool mu_varies) {
  return mu_varies ? advance_tiles_3d<Real, true> : advance_tiles_3d<Real, false>;
}

template BlockedKernel<float> kernel_3d<float>(bool);
template BlockedKernel<double> kernel_3d<double>(bool);

}  // namespace fdtd
