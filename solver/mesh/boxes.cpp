#include <algorithm>
#include <cmath>

#include "solver/mesh/solid.hpp"
#include "solver/model/tiled_array.hpp"

namespace fdtd::mesh {
namespace {

class BoxSolid : public Solid {
 public:
  BoxSolid(const Region& region, const Grid& grid) : region_(all_space), thickened_(all_space) {
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      const double slack = 2 * grid.tolerance(axis);
      const double margin = region.max[axis] - region.min[axis] < slack ? slack : 0;
      region_.min[axis] = region.min[axis];
      region_.max[axis] = region.max[axis];
      thickened_.min[axis] = region.min[axis] - margin;
      thickened_.max[axis] = region.max[axis] + margin;
    }
  }

  Region bounds() const override { return region_; }
  bool contains(const Vec3& point) const override { return meet(thickened_, {point, point}); }

  Cover cover(const Region& region) const override {
    const auto spans = [&](int a) { return region_.min[a] < region.min[a] && region.max[a] < region_.max[a]; };
    if (!meet(region_, region)) return Cover::none;
    if (!spans(0)) return Cover::partial;
    return spans(1) && spans(2) ? Cover::full : Cover::layered;
  }

  void describe(Survey& survey) const override {
    for (int axis = 0; axis < 3; ++axis) {
      survey.add_face(axis, region_.min[axis]);
      survey.add_face(axis, region_.max[axis]);
    }
  }

  void trace(Rays& rays) const override {
    rays.for_each(region_, [&](std::size_t ray, const Vec3& /*point*/) {
      rays.add(ray, region_.min[rays.axis], unit_vector(rays.axis));
      rays.add(ray, region_.max[rays.axis], unit_vector(rays.axis));
    });
  }

 private:
  Region region_;
  Region thickened_;  // gives a sheet an inside, so that one sheet can cut a hole in another
};

/// A box of pixels, each with its own permittivity.
class MapSolid : public BoxSolid {
 public:
  MapSolid(const PermittivityMap& map, const Grid& grid) : BoxSolid(map.region, grid), map_(map) {
    if (!map.epsilon.tiles) return;
    Vec3 first_cell = map.region.min;
    for (int axis = 0; axis < 3; ++axis) first_cell[axis] += grid.longest_cell(axis);
    map.epsilon.tiles->make_room_for(pixels_in({map.region.min, first_cell}).shape());
  }

  Cover cover(const Region& region) const override {
    const Cover outline = BoxSolid::cover(region);
    if (outline == Cover::none || outline == Cover::partial) return outline;
    const Box pixels = pixels_in(region);
    if (outline == Cover::full && is_uniform(pixels)) return Cover::full;
    return pixels.shape().x == 1 ? Cover::layered : Cover::partial;
  }

  void describe(Survey& survey) const override {
    BoxSolid::describe(survey);
    const Box pixels = pixels_in(survey.cell());
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = pixels.lo[axis] + 1; i < pixels.hi[axis]; ++i) survey.add_face(axis, lower_face(axis, i));
    }
  }

  void trace(Rays& rays) const override {
    BoxSolid::trace(rays);
    const Box pixels = pixels_in(rays.region);
    rays.for_each(bounds(), [&](std::size_t ray, const Vec3& /*point*/) {
      for (int i = pixels.lo[rays.axis] + 1; i < pixels.hi[rays.axis]; ++i) {
        rays.add(ray, lower_face(rays.axis, i), unit_vector(rays.axis), false);
      }
    });
  }

  std::optional<double> epsilon_at(const Vec3& point) const override { return value_of(pixel_at(point)); }

 private:
  double pixel_size(int axis) const {
    return (map_.region.max[axis] - map_.region.min[axis]) / map_.epsilon.shape[axis];
  }
  double lower_face(int axis, int pixel) const { return map_.region.min[axis] + pixel * pixel_size(axis); }
  double value_of(Index3 pixel) const { return map_.epsilon.row_from(pixel, 1).front(); }

  /// The nearest one, for a point outside the map.
  Index3 pixel_at(const Vec3& point) const {
    Index3 pixel;
    for (int axis = 0; axis < 3; ++axis) {
      const double last = map_.epsilon.shape[axis] - 1;
      if (last == 0) continue;
      pixel[axis] = static_cast<int>(std::clamp((point[axis] - map_.region.min[axis]) / pixel_size(axis), 0.0, last));
    }
    return pixel;
  }

  Box pixels_in(const Region& region) const { return {pixel_at(region.min), pixel_at(region.max) + Index3{1, 1, 1}}; }

  bool is_uniform(const Box& pixels) const {
    const auto differs = [first = value_of(pixels.lo)](double value) { return value != first; };
    for (int z = pixels.lo.z; z < pixels.hi.z; ++z) {
      for (int y = pixels.lo.y; y < pixels.hi.y; ++y) {
        for (int x = pixels.lo.x; x < pixels.hi.x;) {
          const std::span<const double> row = map_.epsilon.row_from({x, y, z}, pixels.hi.x - x);
          if (std::ranges::any_of(row, differs)) return false;
          x += static_cast<int>(row.size());
        }
      }
    }
    return true;
  }

  const PermittivityMap& map_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const BoxShape& box, const Grid& grid) {
  return std::make_unique<BoxSolid>(box.region, grid);
}

std::unique_ptr<Solid> make_solid(const PermittivityMap& map, const Grid& grid) {
  return std::make_unique<MapSolid>(map, grid);
}

}  // namespace fdtd::mesh
