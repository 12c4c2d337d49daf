#pragma once

#include <map>

#include "solver/cuda/blocked/launch.cuh"
#include "solver/cuda/blocked/schedule_3d.cuh"
#include "solver/cuda/blocked/tile_3d.cuh"

// The kernel that takes the tiles of a large 3D grid in turn, and its schedule.
namespace fdtd {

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
  for (unsigned k = threadIdx.x; k < queue.palette.rows * brick_length / Value::width; k += blockDim.x) {
    shared[k] = Value::load_constant(pass.media.palette + k * Value::width);
  }
  follow_last_pass();
  for (auto index = static_cast<int>(blockIdx.x); index < queue.count; index = next_index) {
    copy_to_shared(queue.tiles[index], tile_memory);
    __syncthreads();
    if (warp_index() * warp_size < tile.threads) {
      if (may_lose(Media) || (Media != Media3d::bare && (tile.faces != 0 || !tile.features.empty()))) {
        StreamedTile<Real, Media, Media != Media3d::bare>(pass, queue, tile, shared, barrier).run();
      } else if constexpr (!may_lose(Media)) {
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
               .palette = tiling.palette,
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
    if (media == Media3d::bare) return stream_tiles<Real, Media3d::bare>;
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
    queue.poles = {pass.state + pass.media.first_state, pass.next_state + pass.media.first_state,
                   pass.media.format.state_rows_per_pole()};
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

template <class Real>
std::unique_ptr<Schedule<Real>> make_streamed_3d(Gpu& gpu, const Plan& plan, const GpuLimits& limits) {
  return std::make_unique<StreamedSchedule<Real>>(gpu, plan, make_tiling_3d(plan, limits), limits.multiprocessors);
}

}  // namespace fdtd
