#include "solver/plan/ghosts.hpp"

namespace fdtd {

std::vector<GhostBlock> ghost_blocks(const Plan& plan, int depth) {
  const Grid& grid = plan.grid();
  const int last_axis = grid.dimensions() - 1;
  const bool is_split = plan.layout.owned != grid.nodes();
  const int remote_axis = is_split && grid.is_periodic(last_axis) ? last_axis : -1;

  std::vector<GhostBlock> blocks;
  for (const StoredArray& stored : plan.state) {
    // Kernels update whole rows, and what they update must stay finite.
    Box rest = intersection(aligned(plan.layout.reach(depth), row_alignment), stored.box);
    const Box inside = grid.distinct_samples(stored.component);
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      if (grid.walls[axis][1].conducts()) rest.hi[axis] = std::min(rest.hi[axis], inside.hi[axis]);
    }
    for (int axis = grid.dimensions() - 1; axis >= 0; --axis) {
      if (axis == remote_axis) continue;
      Box below = rest;
      Box above = rest;
      below.hi[axis] = std::min(rest.hi[axis], 0);
      above.lo[axis] = std::max(rest.lo[axis], inside.hi[axis]);
      for (const Box& box : {below, above}) {
        if (!box.empty()) blocks.push_back({box, stored.component, stored.box, stored.array, remote_axis});
      }
      rest.lo[axis] = std::max(rest.lo[axis], 0);
      rest.hi[axis] = std::min(rest.hi[axis], inside.hi[axis]);
    }
  }
  return blocks;
}

}  // namespace fdtd
