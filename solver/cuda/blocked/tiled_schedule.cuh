#pragma once

#include <map>

#include "solver/cuda/blocked/kernels.cuh"
#include "solver/cuda/blocked/launch.cuh"
#include "solver/stepping/schedule.hpp"

namespace fdtd {

template <class Real>
LossView<Real> upload_losses(Gpu& gpu, const LossArrays& losses) {
  const std::vector<Real> tables(losses.tables.begin(), losses.tables.end());
  return {gpu.share(losses.packs.data(), std::ssize(losses.packs)),
          gpu.share(losses.holders.data(), std::ssize(losses.holders)), gpu.share(tables.data(), std::ssize(tables))};
}

/// cuda/blocked on a string or a 2D grid: each pass is a launch that takes all tiles through the chip.
template <class Real>
class TiledSchedule final : public Schedule<Real> {
 public:
  TiledSchedule(Gpu& gpu, const Plan& plan, const GpuLimits& limits) : is_string_(plan.model() == Model::wave1d) {
    const Tiling tiling = make_tiling(plan, limits);
    const auto tiles = static_cast<int>(tiling.tiles.size());
    shape_ = tiling.shape;
    blocks_ = std::min(tiles, limits.multiprocessors);
    interior_tiles_ = tiling.interior_tiles;
    launcher_ = {gpu, kernel_for(plan.model(), plan.is_stretched()),
                 shape_.threads * (is_string_ ? tiles_per_block_1d : 1), tiling.shared_bytes};
    queue_ = TileQueue<Real>{.tiles = gpu.share(tiling.tiles.data(), tiles),
                             .count = tiles,
                             .warp_ranges = gpu.share(tiling.warp_ranges.data(), std::ssize(tiling.warp_ranges)),
                             .tasks = gpu.share(tiling.tasks.data(), std::ssize(tiling.tasks)),
                             .losses = upload_losses<Real>(gpu, tiling.losses),
                             .region = tiled_region(plan, shape_),
                             .shared_packs = static_cast<int>(tiling.shared_bytes / pack_bytes),
                             .scratch = gpu.allocate<Real>(blocks_ * tiling.scratch_packs * shape_.pack),
                             .scratch_per_block = tiling.scratch_packs * shape_.pack,
                             .tickets = gpu.allocate<unsigned>(1)};
  }

  int depth() const override { return shape_.depth; }
  bool updates_in_place() const override { return false; }

  void run(const Pass<Real>& pass) override { launch(pass, 0, queue_.count); }
  void run_interior(const Pass<Real>& pass) override { launch(pass, 0, interior_tiles_); }
  void run_rim(const Pass<Real>& pass) override { launch(pass, interior_tiles_, queue_.count); }

 private:
  BlockedKernel<Real> kernel_for(Model model, bool is_graded) const {
    if (model == Model::wave1d) return kernel_1d<Real>(is_graded);
    return model == Model::tmz ? kernel_2d<Model::tmz, Real>(shape_.rows, is_graded)
                               : kernel_2d<Model::tez, Real>(shape_.rows, is_graded);
  }

  void launch(const Pass<Real>& pass, int first_tile, int end_tile) {
    if (first_tile == end_tile) return;
    TileQueue<Real> queue = is_string_ ? queue_ : queue_with_fields(pass);
    queue.tiles += first_tile;
    queue.count = end_tile - first_tile;
    launcher_.launch(is_string_ ? ceil_div(queue.count, tiles_per_block_1d) : std::min(queue.count, blocks_), pass,
                     queue);
  }

  // The two copies of the state take turns, so there are two queues to make.
  const TileQueue<Real>& queue_with_fields(const Pass<Real>& pass) {
    const auto [entry, is_new] = queues_.try_emplace(pass.state, queue_);
    TileQueue<Real>& queue = entry->second;
    if (!is_new) return queue;
    queue.fields = {pass.state, pass.fields, queue.region};
    if (launcher_.is_for_hopper()) queue.field_map = make_box_map(queue.fields, field_count(pass.model), shape_.size);
    return queue;
  }

  bool is_string_;
  TileShape shape_;
  int blocks_ = 1;
  int interior_tiles_ = 0;
  PassLauncher<Pass<Real>, TileQueue<Real>> launcher_;
  TileQueue<Real> queue_;
  std::map<const Real*, TileQueue<Real>> queues_;
};

}  // namespace fdtd
