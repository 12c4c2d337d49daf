#include "solver/plan/layout.hpp"

#include <algorithm>
#include <array>

namespace fdtd {
namespace {

// By the number of dimensions: the most steps that any kernel takes in one pass, and the fewest and most ghosts.
constexpr std::array deepest_pass{0, 128, 24, 4};
constexpr std::array fewest_ghosts{0, 64, 4, 1};
constexpr std::array most_ghosts{0, 64, 16, 3};

// Ghosts cost as much to update as real samples, so a thin grid gets few.
int ghost_depth(const Grid& grid, int axis) {
  const int cells = grid.cells[axis];
  const int depth = std::clamp(cells / 4, fewest_ghosts[grid.dimensions()], most_ghosts[grid.dimensions()]);
  // The image of a CPML, or of a string's other end, would need features of its own: stop short of it.
  const int layer = std::max(grid.walls[axis][0].cells, grid.walls[axis][1].cells);
  return layer > 0 || grid.model == Model::wave1d ? std::clamp(cells - layer, 1, depth) : depth;
}

// Arrays a whole number of pages apart would compete for the same cache sets.
std::int64_t staggered_size(std::int64_t size) {
  constexpr std::int64_t page = 1024;
  return ceil_div(size, page) * page + std::int64_t{10} * row_alignment;
}

}  // namespace

Layout make_layout(const Grid& grid, const Box& owned) {
  Layout layout{.owned = owned, .active = owned, .max_depth = deepest_pass[grid.dimensions()]};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const auto& [lower, upper] = grid.walls[axis];
    const bool is_split = owned.shape()[axis] <= grid.cells[axis];
    if (lower.conducts() && upper.conducts() && !is_split) continue;
    const int depth = ghost_depth(grid, axis);
    layout.max_depth = std::min(layout.max_depth, depth);
    if (owned.lo[axis] > 0 || !lower.conducts()) layout.active.lo[axis] -= depth;
    if (owned.hi[axis] <= grid.cells[axis] || !upper.conducts()) layout.active.hi[axis] += depth;
  }

  // Rows need no margin: what is read past one end only reaches a spoilt ghost, or is multiplied by a gain of 0.
  layout.stored = aligned(layout.active, row_alignment);
  for (int axis = 1; axis < grid.dimensions(); ++axis) {
    --layout.stored.lo[axis];
    ++layout.stored.hi[axis];
  }
  layout.fields = dense_array(layout.stored, row_alignment);
  layout.fields.next = staggered_size(layout.stored.size());
  return layout;
}

}  // namespace fdtd
