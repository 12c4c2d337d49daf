#include "solver/plan/ghosts.hpp"

#include <span>

namespace fdtd {
namespace {

// Consecutive indices along one axis whose images are evenly spaced.
struct ImageRun {
  int first = 0;
  int end = 0;
  Image image;  // of the first
  int step = 1;

  bool is_ghost() const { return image.index != first; }
};

// The indices of `region` along an axis. A ghost whose image the array does not hold is lossless, and stays 0.
std::vector<ImageRun> image_runs(const Grid& grid, const StoredArray& stored, const Box& region, int axis) {
  const int inner_end = grid.distinct_samples(stored.component).hi[axis];
  std::vector<ImageRun> runs;
  const auto add_ghosts = [&](int first, int end) {
    for (int i = first; i < end; ++i) {
      const Image image = grid.image(stored.component, axis, i);
      if (image.index < stored.box.lo[axis] || image.index >= stored.box.hi[axis]) continue;
      if (!runs.empty() && runs.back().end == i && runs.back().is_ghost() && runs.back().image.sign == image.sign) {
        ImageRun& run = runs.back();
        if (i == run.first + 1) run.step = image.index - run.image.index;
        if (image.index == run.image.index + run.step * (i - run.first)) {
          ++run.end;
          continue;
        }
      }
      runs.push_back({i, i + 1, image});
    }
  };
  add_ghosts(region.lo[axis], std::min(region.hi[axis], 0));
  const int first = std::max(region.lo[axis], 0);
  const int end = std::min(region.hi[axis], inner_end);
  if (first < end) runs.push_back({first, end, {first, 1}});
  if (!grid.walls[axis][1].conducts()) add_ghosts(std::max(region.lo[axis], inner_end), region.hi[axis]);
  return runs;
}

GhostBlock block_of(const StoredArray& stored, const std::array<ImageRun, 3>& runs) {
  const Strides& array = stored.array;
  const auto& [x, y, z] = runs;
  const Box box{{x.first, y.first, z.first}, {x.end, y.end, z.end}};
  Strides images{.row = array.row * y.step, .plane = array.plane * z.step, .sample = x.step};
  images.origin = array.offset({x.image.index, y.image.index, z.image.index}) - images.offset(box.lo);
  return {box, array, images, x.image.sign * y.image.sign * z.image.sign, stored.variable};
}

// Kernels update whole rows. In the padding E keeps its 0, for its gain is 0, but H adds up the ghosts beside it in
// memory. Left alone it would grow without bound, and 0 times infinity would carry that through the walls.
void add_padding(const Plan& plan, const StoredArray& field, int depth, std::vector<GhostBlock>& blocks) {
  const Layout& layout = plan.layout;
  const bool has_upper_ghosts = layout.active.hi.x > layout.owned.hi.x;
  if (!is_magnetic(field.component) || (layout.active.lo.x == layout.owned.lo.x && !has_upper_ghosts)) return;

  Box below = layout.reach(depth);
  Box above = below;
  below.lo.x = layout.stored.lo.x;
  below.hi.x = layout.active.lo.x;
  above.lo.x = has_upper_ghosts ? layout.active.hi.x : plan.grid().samples(field.component).hi.x;
  above.hi.x = layout.stored.hi.x;
  for (const Box& box : {below, above}) {
    if (!box.empty()) blocks.push_back({box, field.array, field.array, 0});
  }
}

}  // namespace

std::vector<GhostBlock> ghost_blocks(const Plan& plan, int depth) {
  const Grid& grid = plan.grid();
  // Kernels update whole rows, and what they update must stay finite.
  const Box updated = intersection(plan.layout.local, aligned(plan.layout.reach(depth), row_alignment));
  std::vector<GhostBlock> blocks;
  for (const StoredArray& field : std::span(plan.state).first(field_count(plan.model()))) {
    add_padding(plan, field, depth, blocks);
  }
  for (const StoredArray& stored : plan.state) {
    const Box region = intersection(updated, stored.box);
    if (region.empty()) continue;
    const std::array runs{image_runs(grid, stored, region, 0), image_runs(grid, stored, region, 1),
                          image_runs(grid, stored, region, 2)};
    for (const ImageRun& z : runs[2]) {
      for (const ImageRun& y : runs[1]) {
        for (const ImageRun& x : runs[0]) {
          if (x.is_ghost() || y.is_ghost() || z.is_ghost()) blocks.push_back(block_of(stored, {x, y, z}));
        }
      }
    }
  }
  return blocks;
}

}  // namespace fdtd
