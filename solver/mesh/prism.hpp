#pragma once

#include <utility>

#include "solver/mesh/solid.hpp"

namespace fdtd::mesh {

/// The part between two caps of a `Profile`: a shape that is infinite along `axis`.
template <class Profile>
class Prism : public Solid {
 public:
  Prism(Profile profile, int axis, double low, double high)
      : profile_(std::move(profile)), axis_(axis), bounds_(profile_.bounds()) {
    bounds_.min[axis] = low;
    bounds_.max[axis] = high;
  }

  Region bounds() const override { return bounds_; }

  Cover cover(const Region& region) const override {
    const Cover side = meet(bounds_, region) ? profile_.cover(region) : Cover::none;
    const bool between_caps = bounds_.min[axis_] < region.min[axis_] && region.max[axis_] < bounds_.max[axis_];
    if (side == Cover::none || between_caps) return side;
    return std::max(side, axis_ == 0 ? Cover::partial : Cover::layered);
  }

  void describe(Survey& survey) const override {
    survey.add_face(axis_, bounds_.min[axis_]);
    survey.add_face(axis_, bounds_.max[axis_]);
    profile_.describe(survey);
  }

  void trace(Rays& rays) const override {
    if (rays.axis != axis_) return profile_.trace(rays, bounds_);
    rays.for_each(bounds_, [&](std::size_t ray, const Vec3& point) {
      if (profile_.cover({point, point}) == Cover::none) return;
      rays.add(ray, bounds_.min[axis_], unit_vector(axis_));
      rays.add(ray, bounds_.max[axis_], unit_vector(axis_));
    });
  }

 private:
  Profile profile_;
  int axis_;
  Region bounds_;
};

}  // namespace fdtd::mesh
