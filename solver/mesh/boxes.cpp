#include "solver/mesh/solid.hpp"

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

}  // namespace

std::unique_ptr<Solid> make_solid(const BoxShape& box, const Grid& grid) {
  return std::make_unique<BoxSolid>(box.region, grid);
}

}  // namespace fdtd::mesh
