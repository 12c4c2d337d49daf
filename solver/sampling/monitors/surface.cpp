#include "solver/sampling/monitors/surface.hpp"

#include <algorithm>
#include <cmath>

namespace fdtd {
namespace {

// Summing E curl H - H curl E by parts over all that lies below `position` leaves each product of neighbours with the
// difference of their cells' shares below it. On a sample, that is the sample times the mean of its two neighbours.
std::vector<LayerProduct> products_at(const Grid& grid, int axis, double position) {
  const auto share_at = [&](int half_cells) {
    if (grid.is_graded(axis)) return share_below(grid, axis, half_cells / 2.0 - 0.5, position);
    return std::clamp(position - half_cells / 2.0 + 0.5, 0.0, 1.0);
  };
  const int below = static_cast<int>(std::floor(2 * position));
  std::vector<LayerProduct> products;
  for (int half_cells = below - 1; half_cells <= below + 1; ++half_cells) {
    const double weight = share_at(half_cells) - share_at(half_cells + 1);
    if (weight > 0) products.push_back({pair_above(half_cells), weight});
  }
  return products;
}

void add_face(std::vector<Sheet>& sheets, const Grid& grid, const Region& region, int normal, int facing,
              const char* suffix) {
  const Extent depth = extent_of(grid, region, normal);
  const double position = facing > 0 ? depth.high : depth.low;
  for (const PoyntingTerm& term : poynting_terms(grid.model, normal)) {
    Sheet sheet{"xyz"[normal] + std::string(suffix), normal, position, term, facing * term.sign,
                products_at(grid, normal, position)};
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      if (axis == normal) continue;
      sheet.scale *= grid.reference_spacing(axis);
      AxisWeights& across = sheet.across.axes[axis] =
          overlap_weights(grid, term.e, axis, extent_of(grid, region, axis));
      for (int i = across.first; i < across.end(); ++i) across.at(i) *= grid.relative_width(term.e, axis, i);
    }
    sheets.push_back(std::move(sheet));
  }
}

}  // namespace

Box Sheet::samples(Component c) const {
  const auto layer = is_electric(c) ? &SamplePair::e : &SamplePair::h;
  Box box = across.box();
  box.lo[normal] = products.front().layers.*layer;
  box.hi[normal] = products.back().layers.*layer + 1;
  return box;
}

std::vector<Sheet> sheets_of(const Grid& grid, const Region& region) {
  std::vector<Sheet> sheets;
  if (const auto normal = flat_axis(grid, region)) {
    add_face(sheets, grid, region, *normal, 1, "");
    return sheets;
  }
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    if (extent_of(grid, region, axis).is_whole_period) continue;  // the two faces are one, and cancel
    add_face(sheets, grid, region, axis, -1, "_min");
    add_face(sheets, grid, region, axis, 1, "_max");
  }
  return sheets;
}

}  // namespace fdtd
