#pragma once

#include "solver/cuda/blocked/resident_2d_site.cuh"
#include "solver/cuda/blocked/tiled_schedule.cuh"

namespace fdtd {

/// cuda/blocked on a 2D grid that fits on the chip: one launch takes a whole batch of steps.
template <class Real>
class Resident2dSchedule final : public Schedule<Real> {
 public:
  Resident2dSchedule(Gpu& gpu, const Plan& plan, const ResidentTiling& tiling)
      : batch_steps_(plan.batch_steps),
        tiles_(static_cast<int>(tiling.tiles.size())),
        launcher_(gpu, kernel_for(plan, tiling.shape.rows), tiling.shape.threads, tiling.shared_bytes) {
    const auto upload = [&](const auto& values) { return gpu.share(values.data(), std::ssize(values)); };
    grid_ = {.tiles = upload(tiling.tiles),
             .threads = upload(tiling.threads),
             .profiles = upload(std::vector<Real>(tiling.profiles.begin(), tiling.profiles.end())),
             .contacts = upload(tiling.contacts),
             .ghosts = upload(tiling.ghosts),
             .losses = upload_losses<Real>(gpu, tiling.losses),
             .cpml = tiling.cpml,
             .region = tiled_region(plan, tiling.shape),
             .tile_size = tiling.shape.size,
             .depth = tiling.shape.depth};
  }

  int depth() const override { return batch_steps_; }
  int ghost_depth() const override { return grid_.depth; }
  bool updates_in_place() const override { return false; }
  void run(const Pass<Real>& pass) override { launcher_.launch_together(tiles_, pass, grid_); }

 private:
  static ResidentKernel<Real> kernel_for(const Plan& plan, int rows) {
    return plan.model() == Model::tmz ? resident_kernel_2d<Model::tmz, Real>(rows, plan.is_stretched())
                                      : resident_kernel_2d<Model::tez, Real>(rows, plan.is_stretched());
  }

  int batch_steps_;
  int tiles_;
  PassLauncher<Pass<Real>, ResidentGrid<Real>> launcher_;
  ResidentGrid<Real> grid_;
};

}  // namespace fdtd
