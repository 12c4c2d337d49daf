#include "solver/model/grid.hpp"

namespace fdtd {
namespace {

bool conducts(const Wall& wall) { return wall.type == WallType::pec || wall.type == WallType::cpml; }

// A conductor negates the components that lie on it (tangential E, normal H, u); a magnetic wall, the others.
int reflection_sign(const Wall& wall, bool staggered) { return conducts(wall) == staggered ? 1 : -1; }

}  // namespace

Region Grid::extent() const {
  Region region;
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] = origin[axis];
    region.max[axis] = upper(axis);
  }
  return region;
}

Region Grid::grown(Region region, double margin) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] -= margin * spacing[axis];
    region.max[axis] += margin * spacing[axis];
  }
  return region;
}

Box Grid::nodes() const { return samples(Component::u); }

Box Grid::samples(Component c) const {
  Box box{{}, cells};
  for (int axis = 0; axis < dimensions(); ++axis) box.hi[axis] += is_staggered(c, axis) ? 0 : 1;
  return box;
}

Box Grid::distinct_samples(Component c) const {
  Box box = samples(c);
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (is_periodic(axis)) box.hi[axis] = cells[axis];
  }
  return box;
}

Image Grid::image(Component c, int axis, int i) const {
  if (axis >= dimensions()) return {0, 1};
  const int n = cells[axis];
  if (is_periodic(axis)) return {i >= 0 && i < n ? i : (i % n + n) % n, 1};

  const bool staggered = is_staggered(c, axis);
  const int last = staggered ? n - 1 : n;
  Image image{i, 1};
  while (image.index < 0 || image.index > last) {
    const int side = image.index < 0 ? 0 : 1;
    image.index = side == 0 ? last - n - image.index : last - (image.index - n);
    image.sign *= reflection_sign(walls[axis][side], staggered);
  }
  return image;
}

bool Grid::is_pinned(Component c, Index3 at) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (is_staggered(c, axis)) continue;
    if (at[axis] == 0 && conducts(walls[axis][0])) return true;
    if (at[axis] == cells[axis] && conducts(walls[axis][1])) return true;
  }
  return false;
}

}  // namespace fdtd
