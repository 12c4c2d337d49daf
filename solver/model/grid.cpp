#include "solver/model/grid.hpp"

namespace fdtd {

Region Grid::extent() const {
  Region region;
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] = lower(axis);
    region.max[axis] = upper(axis);
  }
  return region;
}

Region Grid::grown(Region region, double margin) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    region.min[axis] -= margin * width_at(axis, position_of(axis, region.min[axis]));
    region.max[axis] += margin * width_at(axis, position_of(axis, region.max[axis]));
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

}  // namespace fdtd
