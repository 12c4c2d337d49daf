// cuda/blocked on a large 3D grid: a block walks up a tile, and each plane that it fetches passes through a pipeline of
// steps. While plane z takes its first step, plane z - 1 takes its second, and so on. A plane stays in one place in
// shared memory, where each thread updates one pack of it, and finds its neighbours along y. The state of its poles and
// CPML waits there too, and a slot is refilled as soon as the plane in it has taken its last step.

#include <map>

#include "solver/cuda/blocked/launch.cuh"
#include "solver/cuda/blocked/schedule_3d.cuh"
#include "solver/cuda/blocked/tile_3d_layers.cuh"
#include "solver/cuda/blocked/tile_3d_media.cuh"
#include "solver/cuda/blocked/tile_loader.cuh"
#include "solver/tiling/tiling_3d.hpp"

namespace fdtd {
namespace {

/// A `Tiling3d` in the GPU's memory.
template <class Real>
struct TileQueue3d {
  BoxMap maps[most_threads(Media3d::lossless) / warp_size]{};  // by the warps of a tile, less one
  BoxSource<Real> fields;
  const Tile3d* tiles = nullptr;
  int count = 0;
  const Feature* features = nullptr;
  Box active;
  int lanes = 0;
  int reserved_packs = 0;
  unsigned cached_rows = 0;
  GpuPack<Real>* scratch = nullptr;
  int scratch_packs = 0;
  unsigned* tickets = nullptr;
  LayerFaces faces;
};

template <Component... Some, class Visit>
__device__ __forceinline__ void for_each_of(const Visit& visit) {
  (visit(Some), ...);
}

/// Who holds the next pack along x.
enum class Beside : std::uint8_t { same_warp, other_warp, nothing };

/// The planes of its tile and the steps of the pass in which a source or a tap acts on a warp.
struct FeaturePlanes {
  unsigned first : 12 = 0;
  unsigned end : 12 = 0;
  unsigned levels : deepest_pass_3d = 0;  // one bit each
};

template <class Real, Media3d Media, bool HasFeatures>
class StreamedTile {
  using Value = GpuPack<Real>;
  using enum Component;
  static constexpr Model model = Model::maxwell3d;
  static constexpr bool has_state = HasFeatures || Media != Media3d::lossless;

 public:
  __device__ StreamedTile(const Pass<Real>& pass, const TileQueue3d<Real>& queue, const Tile3d& tile, Value* shared,
                          CopyBarrier& barrier)
      : pass_(pass),
        queue_(queue),
        tile_(tile),
        step_(first_step(queue, tile)),
        is_spare_(step_.row >= tile.computed.shape().y),
        loader_(barrier, queue.lanes, tile.computed.shape().y),
        planes_(shared + queue.reserved_packs),
        own_(kept_in_register(planes_ + threadIdx.x)),
        site_{pass},
        media_(pass, tile, shared, queue.scratch + std::size_t{blockIdx.x} * queue.scratch_packs, queue.cached_rows,
               step_.at.x),
        layers_(pass, queue.faces, queue.active, tile, shared, step_.at, !is_spare_) {
    is_in_grid_ = queue.fields.stored.contains(step_.at) && !is_spare_;
    is_owner_ = tile.owned.contains(step_.at);
    const auto holder = [&](bool is_tile_edge, int edge_lane) {
      return is_tile_edge || is_spare_   ? Beside::nothing
             : lane_index() == edge_lane ? Beside::other_warp
                                         : Beside::same_warp;
    };
    beside_[0] = holder(step_.lane == 0, 0);
    beside_[1] = holder(step_.lane + 1 == queue.lanes, warp_size - 1);
    has_row_[0] = step_.row > 0;
    has_row_[1] = step_.row + 1 < tile.computed.shape().y;
  }

  __device__ __forceinline__ void run() {
    const int first = first_owned_ - pass_.steps;
    const int last = end_owned_ + pass_.steps - 2;
    PlaneSlot top(pass_.steps, threads_);
    start(first, top);

#pragma unroll 1
    for (int z = first, ring_slot = 0; z <= last; ++z) {
      PlaneSlot slot = top;
      top = top.above();
      step_.ring_slot = ring_slot;
      ring_slot = ring_slot + 1 == pass_.steps ? 0 : ring_slot + 1;
      turn_media(z + 2);
      if (has_state && z < last) {
        if (Media != Media3d::lossless) media_.prefetch_poles();
      }
      loader_.wait();
      if (TileLoader<Real, 1>::threads_copy) meet();
      for_each_of<ex, ey>([&](Component c) { site_.set(c, own_[top[c]]); });
      for_each_of<hx, hy>([&](Component c) { site_.across_z[axis_of(c)] = own_[slot[c]]; });

      // While the pipeline fills, the later steps could only reach planes below the owned ones.
      const int levels = min(pass_.steps, (z - first) / 2 + 1);
#pragma unroll 1
      for (int level = 0; level < levels; ++level, slot = slot.below()) {
        enter_plane(z - level, level);
        const Refill refill{level + 1 == levels && z < last, z + 1, ring_slot};
        step_magnetic(slot, refill);
        prepare_electric(refill);
        meet();
        if (level == 0 && z < last) {
          loader_.send([&] {
            loader_.open();
            fetch_for_turn(z + 1, top);
          });
        }
        step_electric(slot, refill);
        step_.ring_slot = (step_.ring_slot == 0 ? pass_.steps : step_.ring_slot) - 1;
      }
      for_each_of<hx, hy>([&](Component c) { finished_[axis_of(c)] = site_.field(c); });
      if (step_.is_last && step_.is_owned) store_plane();
    }
    meet();
  }

 private:
  /// After a turn's last step, the state of the next plane sets out for a slot of the rings.
  struct Refill {
    bool is_due;
    int z;
    int ring_slot;
  };

  __device__ static Tile3dStep first_step(const TileQueue3d<Real>& queue, const Tile3d& tile) {
    const int lane = static_cast<int>(threadIdx.x) % queue.lanes;
    const int row = static_cast<int>(threadIdx.x) / queue.lanes;
    return {{tile.computed.lo.x + lane * Value::width, tile.computed.lo.y + row, tile.owned.lo.z}, lane, row};
  }

  // The warps that a tile leaves idle wait at the block's own barrier.
  __device__ __forceinline__ void meet() const { asm volatile("bar.sync 1, %0;" ::"r"(threads_) : "memory"); }

  __device__ __forceinline__ void start(int z, const PlaneSlot& top) {
    turn_media(z);
    turn_media(z + 1);
    if constexpr (HasFeatures) {
      layers_.load_profiles();
      poll_.prepare(queue_.features, tile_.features, [&](const Feature& feature) { return planes_of(feature); });
    }
    meet();
    loader_.send([&] {
      loader_.open();
      for_each_of<ex, ey>([&](Component c) { fetch(c, z, top); });
      fetch_for_turn(z, top);
    });
    const Refill refill{true, z, 0};
    refill_layers<Half::first>(refill);
    refill_poles(refill);
    refill_layers<Half::second>(refill);
  }

  __device__ void fetch(Component c, int z, const PlaneSlot& slot) const {
    loader_.fetch(queue_.fields, queue_.maps[threads_ / warp_size - 1], index_of(c),
                  {tile_.computed.lo.x, tile_.computed.lo.y, z}, planes_ + slot[c]);
  }

  // What the first step of plane z needs, beyond what that of the plane below did.
  __device__ __forceinline__ void fetch_for_turn(int z, const PlaneSlot& slot) const {
    for_each_of<ex, ey>([&](Component c) { fetch(c, z + 1, slot.above()); });
    for_each_of<ez, hx, hy, hz>([&](Component c) { fetch(c, z, slot); });
    loader_.close();
  }

  __device__ std::int64_t offset_at(int z) const { return pass_.fields.offset({step_.at.x, step_.at.y, z}); }
  __device__ bool is_stored(int z) const {
    return is_in_grid_ && z >= queue_.fields.stored.lo.z && z < queue_.fields.stored.hi.z;
  }
  __device__ __forceinline__ void turn_media(int z) { media_.turn(is_stored(z), offset_at(z)); }

  __device__ __forceinline__ void enter_plane(int z, int level) {
    step_.at.z = z;
    step_.level = level;
    step_.is_last = level + 1 == pass_.steps;
    step_.is_owned = is_owner_ && z >= first_owned_ && z < end_owned_;
  }

  __device__ __forceinline__ void store_plane() const {
    Real* target = pass_.next_state + offset_at(step_.at.z);
    FDTD_UNROLL
    for (int slot = 0; slot < 6; ++slot) stream_out(site_.fields[slot], target + slot * pass_.fields.next);
  }

  // Each step commits three groups of copies, empty or not: for the CPML of H, for the poles, and for that of E. So a
  // use waits for all but the last two.
  __device__ __forceinline__ static void wait_for_state() {
    if constexpr (has_state) __pipeline_wait_prior(2);
  }

  __device__ __forceinline__ Tile3dStep step_of(const Refill& refill) const {
    return {{step_.at.x, step_.at.y, refill.z}, step_.lane, step_.row, 0, refill.ring_slot};
  }

  template <Half H>
  __device__ __forceinline__ void refill_layers(const Refill& refill) const {
    if (HasFeatures && refill.is_due) layers_.template fetch<H>(step_of(refill));
    if constexpr (has_state) __pipeline_commit();
  }

  __device__ __forceinline__ void refill_poles(const Refill& refill) const {
    if (Media != Media3d::lossless && refill.is_due) media_.fetch_poles(step_of(refill));
    if constexpr (has_state) __pipeline_commit();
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
    site_.across_y[axis_of(c)] =
        load_or_zero<Value>(has_row_[Direction > 0], own_[slot[c] + Direction * queue_.lanes].lanes);
  }

  // On entry the site holds Ex and Ey of the plane above, and has this plane's Hx and Hy as its neighbours along z.
  __device__ __forceinline__ void step_magnetic(const PlaneSlot& slot, const Refill& refill) {
    FDTD_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      site_.set(magnetic(axis), site_.across_z[axis]);
      site_.across_z[axis] = site_.field(electric(axis));
    }
    for_each_of<ez, ey, ex, hz>([&](Component c) { site_.set(c, own_[slot[c]]); });
    for_each_of<ex, ez>([&](Component c) { read_across_y<+1>(c, slot); });
    for_each_of<ey, ez>([&](Component c) { read_across_x<+1>(c, slot); });
    if constexpr (Media == Media3d::any) media_.load_magnetic_gains(step_.level, site_.gains);
    update_with_features<Half::first>(refill);
    for_each_of<hx, hy, hz>([&](Component c) { own_[slot[c]] = site_.field(c); });
  }

  __device__ __forceinline__ void prepare_electric(const Refill& refill) {
    wait_for_state();
    media_.prepare_electric(step_, site_);
    refill_poles(refill);
  }

  __device__ __forceinline__ void step_electric(const PlaneSlot& slot, const Refill& refill) {
    for_each_of<hx, hz>([&](Component c) { read_across_y<-1>(c, slot); });
    for_each_of<hy, hz>([&](Component c) { read_across_x<-1>(c, slot); });
    for_each_of<hx, hy>([&](Component c) {
      site_.across_z[axis_of(c)] = finished_[axis_of(c)];
      if (!step_.is_last) site_.across_z[axis_of(c)] = own_[slot.below()[c]];
    });
    update_with_features<Half::second>(refill);
    if (!step_.is_last) for_each_of<ex, ey, ez>([&](Component c) { own_[slot[c]] = site_.field(c); });
  }

  template <Half H>
  __device__ __forceinline__ void update_with_features(const Refill& refill) {
    if constexpr (Media == Media3d::any) load_stretches(H);
    update<model, H>(site_);
    if constexpr (HasFeatures) {
      wait_for_state();
      layers_.template act<H>(step_, site_);
    }
    refill_layers<H>(refill);
    if constexpr (HasFeatures) drive_and_record<H>();
  }

  __device__ __forceinline__ void load_stretches(Half half) {
    const bool is_stretched = pass_.stretch[0][0] != nullptr && is_stored(step_.at.z);
    FDTD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Real* factor = pass_.stretch[index_of(half)][axis] + step_.at[axis];
      site_.stretches[axis] = !is_stretched ? Value::all(1)
                              : axis == 0   ? Value::load_constant(factor)
                                            : Value::all(__ldg(factor));
    }
  }

  __device__ __forceinline__ FeaturePlanes planes_of(const Feature& feature) const {
    const int first_thread = static_cast<int>(threadIdx.x) - lane_index();
    Box of_warp = tile_.computed;
    of_warp.lo.y = tile_.computed.lo.y + first_thread / queue_.lanes;
    of_warp.hi.y = tile_.computed.lo.y + ceil_div(first_thread + warp_size, queue_.lanes);
    const Box met = intersection(feature.box, of_warp);
    if (met.empty()) return {};
    FeaturePlanes planes{static_cast<unsigned>(met.lo.z - of_warp.lo.z),
                         static_cast<unsigned>(met.hi.z - of_warp.lo.z)};
#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) planes.levels |= pass_.samples_at(feature.every, level) << level;
    return planes;
  }

  template <Half H>
  __device__ __forceinline__ void drive_and_record() {
    if (!has_sources_or_taps_) return;
    const auto plane = static_cast<unsigned>(step_.at.z - tile_.computed.lo.z);
    poll_.template for_each<H>(
        queue_.features, tile_.features, [&](const Feature& feature) { return planes_of(feature); },
        [&](FeaturePlanes planes) {
          return plane >= planes.first && plane < planes.end && (planes.levels >> step_.level & 1) != 0;
        },
        [&](const Feature& feature) { act_on_pack<H>(pass_, feature, step_.level, step_.at, step_.is_owned, site_); });
  }

  const Pass<Real>& pass_;
  const TileQueue3d<Real>& queue_;
  const Tile3d& tile_;
  Tile3dStep step_;
  bool is_spare_;  // left over from whole rows
  TileLoader<Real, 1> loader_;
  Value* planes_;
  Value* own_;  // this thread's pack of the first array
  Tile3dSite<Real, Media> site_;
  Value finished_[2]{};  // Hx and Hy of the plane that left the pipeline last
  Tile3dMedia<Real, Media> media_;
  Tile3dLayers<Real> layers_;
  FeaturePoll<FeaturePlanes> poll_;

  int threads_ = tile_.threads;
  int first_owned_ = tile_.owned.lo.z;
  int end_owned_ = tile_.owned.hi.z;
  bool has_sources_or_taps_ = !tile_.features.empty();
  bool is_in_grid_;
  bool is_owner_;
  Beside beside_[2];  // below and above
  bool has_row_[2];
};

// Blocks stay for the whole pass. Each is dealt its first tile, and draws one more for each that it runs, so the
// counter wraps to 0 with the last tile.
template <class Real, Media3d Media>
__global__ __launch_bounds__(most_threads(Media),
                             1) void stream_tiles(const __grid_constant__ Pass<Real> pass,
                                                  const __grid_constant__ TileQueue3d<Real> queue) {
  using Value = GpuPack<Real>;
  extern __shared__ __align__(box_alignment) std::byte streamed_memory[];
  __shared__ __align__(alignof(Tile3d)) std::byte tile_memory[sizeof(Tile3d)];
  __shared__ CopyBarrier barrier;
  __shared__ int next_index;
  auto* shared = reinterpret_cast<Value*>(streamed_memory);
  const auto& tile = *reinterpret_cast<const Tile3d*>(tile_memory);

  admit_next_pass();
  for (unsigned k = threadIdx.x; k < queue.cached_rows * brick_length / Value::width; k += blockDim.x) {
    shared[k] = Value::load_constant(pass.media.palette + k * Value::width);
  }
  follow_last_pass();
  for (auto index = static_cast<int>(blockIdx.x); index < queue.count; index = next_index) {
    copy_to_shared(queue.tiles[index], tile_memory);
    __syncthreads();
    if (warp_index() * warp_size < tile.threads) {
      if (Media == Media3d::any || tile.faces != 0 || !tile.features.empty()) {
        StreamedTile<Real, Media, true>(pass, queue, tile, shared, barrier).run();
      } else if constexpr (Media != Media3d::any) {
        StreamedTile<Real, Media, false>(pass, queue, tile, shared, barrier).run();
      }
    }
    if (threadIdx.x == 0) next_index = static_cast<int>(gridDim.x + atomicInc(queue.tickets, queue.count - 1));
    __syncthreads();
  }
}

template <class Real>
class StreamedSchedule final : public Schedule<Real> {
 public:
  StreamedSchedule(Gpu& gpu, const Plan& plan, const Tiling3d& tiling, int multiprocessors)
      : form_(tiling.form),
        blocks_(std::min(static_cast<int>(tiling.tiles.size()), multiprocessors)),
        interior_tiles_(tiling.interior_tiles),
        launcher_(gpu, kernel_for(media_of(plan)), std::ranges::max(tiling.tiles, {}, &Tile3d::threads).threads,
                  std::int64_t{tiling.shared_packs} * pack_bytes),
        queue_{.fields = {nullptr, plan.layout.fields, plan.layout.stored},
               .tiles = gpu.share(tiling.tiles.data(), std::ssize(tiling.tiles)),
               .count = static_cast<int>(tiling.tiles.size()),
               .features = gpu.share(tiling.features.data(), std::ssize(tiling.features)),
               .active = plan.layout.active,
               .lanes = form_.lanes,
               .reserved_packs = form_.reserved_packs,
               .cached_rows = tiling.cached_rows,
               .scratch = gpu.allocate<GpuPack<Real>>(std::int64_t{blocks_} * tiling.scratch_packs),
               .scratch_packs = tiling.scratch_packs,
               .tickets = gpu.allocate<unsigned>(1),
               .faces = tiling.faces} {}

  int depth() const override { return form_.depth; }
  bool updates_in_place() const override { return false; }

  void run(const Pass<Real>& pass) override { launch(pass, 0, queue_.count); }
  void run_interior(const Pass<Real>& pass) override { launch(pass, 0, interior_tiles_); }
  void run_rim(const Pass<Real>& pass) override { launch(pass, interior_tiles_, queue_.count); }

 private:
  using Launcher = PassLauncher<Pass<Real>, TileQueue3d<Real>>;

  static typename Launcher::Kernel kernel_for(Media3d media) {
    if (media == Media3d::lossless) return stream_tiles<Real, Media3d::lossless>;
    return media == Media3d::lossy ? stream_tiles<Real, Media3d::lossy> : stream_tiles<Real, Media3d::any>;
  }

  void launch(const Pass<Real>& pass, int first_tile, int end_tile) {
    if (first_tile == end_tile) return;
    TileQueue3d<Real> queue = queue_for(pass);
    queue.tiles += first_tile;
    queue.count = end_tile - first_tile;
    launcher_.launch(std::min(queue.count, blocks_), pass, queue);
  }

  // The two copies of the state take turns, so there are two queues to make.
  const TileQueue3d<Real>& queue_for(const Pass<Real>& pass) {
    const auto [entry, is_new] = queues_.try_emplace(pass.state, queue_);
    TileQueue3d<Real>& queue = entry->second;
    queue.fields.memory = pass.state;
    for (int k = 0; is_new && launcher_.is_for_hopper() && k < std::ssize(queue.maps); ++k) {
      queue.maps[k] = make_box_map(queue.fields, 6, {form_.width(), (k + 1) * warp_size / form_.lanes, 1});
    }
    return queue;
  }

  TileForm3d form_;
  int blocks_;
  int interior_tiles_;
  Launcher launcher_;
  TileQueue3d<Real> queue_;
  std::map<const Real*, TileQueue3d<Real>> queues_;
};

}  // namespace

template <class Real>
std::unique_ptr<Schedule<Real>> make_streamed_3d(Gpu& gpu, const Plan& plan, const GpuLimits& limits) {
  return std::make_unique<StreamedSchedule<Real>>(gpu, plan, make_tiling_3d(plan, limits), limits.multiprocessors);
}

template std::unique_ptr<Schedule<float>> make_streamed_3d(Gpu&, const Plan&, const GpuLimits&);
template std::unique_ptr<Schedule<double>> make_streamed_3d(Gpu&, const Plan&, const GpuLimits&);

}  // namespace fdtd
