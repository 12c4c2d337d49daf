#pragma once

#include <algorithm>

#include "solver/model/shape.hpp"

namespace fdtd {

/// The equal pixels of a map, in its own axes. It keeps a reference to the map.
class Pixels {
 public:
  explicit Pixels(const PlacedMap& map) : map_(map) {
    for (int k = 0; k < 3; ++k) size_[k] = (map.region.max[k] - map.region.min[k]) / map.values.shape[k];
  }

  double lower_face(int axis, int pixel) const { return map_.region.min[axis] + pixel * size_[axis]; }
  double value(Index3 pixel) const { return map_.values.row_from(pixel, 1).front(); }

  /// These give the nearest pixels, for a place outside the map.
  int index_at(int axis, double coordinate) const {
    const double last = map_.values.shape[axis] - 1;
    return last == 0 ? 0 : static_cast<int>(std::clamp((coordinate - map_.region.min[axis]) / size_[axis], 0.0, last));
  }
  Index3 at(const Vec3& point) const { return {index_at(0, point[0]), index_at(1, point[1]), index_at(2, point[2])}; }
  Box in(const Region& region) const { return {at(region.min), at(region.max) + Index3{1, 1, 1}}; }

  /// Whether `test(value)` holds for one of some pixels.
  template <class Test>
  bool any(const Box& pixels, const Test& test) const {
    for (int z = pixels.lo.z; z < pixels.hi.z; ++z) {
      for (int y = pixels.lo.y; y < pixels.hi.y; ++y) {
        for (int x = pixels.lo.x; x < pixels.hi.x;) {
          const std::span<const double> row = map_.values.row_from({x, y, z}, pixels.hi.x - x);
          if (std::ranges::any_of(row, test)) return true;
          x += static_cast<int>(row.size());
        }
      }
    }
    return false;
  }

 private:
  const PlacedMap& map_;
  Vec3 size_{};
};

/// A map of permittivities, in the form that can be turned.
inline PlacedMap as_placed(const PermittivityMap& map) { return {map.region, map.epsilon, map.region}; }

}  // namespace fdtd
