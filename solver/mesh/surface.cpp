#include "solver/mesh/surface.hpp"

#include <algorithm>
#include <cmath>

namespace fdtd::mesh {
namespace {

std::vector<Region> bounds_of(const std::vector<Facet>& facets) {
  std::vector<Region> bounds(facets.size());
  std::ranges::transform(facets, bounds.begin(), &Facet::bounds);
  return bounds;
}

}  // namespace

ClosedSurface::ClosedSurface(const std::vector<Triangle>& triangles)
    : facets_(triangles.begin(), triangles.end()), tree_(bounds_of(facets_)) {
  const std::vector<Region> facet_bounds = bounds_of(facets_);
  const Vec3 size = difference(tree_.bounds().max, tree_.bounds().min);
  for (int axis = 0; axis < 3; ++axis) {
    double shadow = 0;
    for (const Triangle& triangle : triangles) shadow += std::abs(area_vector(triangle)[axis]);
    const double folds = shadow / (size[(axis + 1) % 3] * size[(axis + 2) % 3]);
    sections_[axis] = Sections(axis, folds, facet_bounds, [&](int i) {
      return std::vector{facets_[i].seen_edge(axis, 0), facets_[i].seen_edge(axis, 1), facets_[i].seen_edge(axis, 2)};
    });
  }
}

bool ClosedSurface::cuts(const Region& region) const {
  return tree_.any(region, [&](int i) { return facets_[i].meets(region); });
}

bool ClosedSurface::touches(const Facet& facet, double gap) const {
  const Region near{difference(facet.bounds.min, {gap, gap, gap}), sum(facet.bounds.max, {gap, gap, gap})};
  return tree_.any(near, [&](int i) { return facets_[i].meets(facet, gap); });
}

Cover ClosedSurface::cover(const Region& region) const {
  if (!meet(bounds(), region)) return Cover::none;
  if (cuts(region)) return Cover::partial;
  return encloses(middle(region)) ? Cover::full : Cover::none;
}

void ClosedSurface::describe(Survey& survey) const {
  tree_.for_each(survey.cell(), [&](int i) {
    if (facets_[i].meets(survey.cell())) survey.add_plane(facets_[i].corners[0], facets_[i].normal);
  });
}

void ClosedSurface::trace(Rays& rays) const {
  Region path = rays.path();
  if (const Section* section = sections_[rays.axis].before(rays.region.min[rays.axis])) {
    path.min[rays.axis] = section->at();
    rays.for_each(all_space, [&](std::size_t ray, const Vec3& point) {
      if (!section->is_hit(point[rays.across_axis(0)], point[rays.across_axis(1)])) return;
      rays.add(ray, section->at(), unit_vector(rays.axis));
    });
  }
  tree_.for_each(path, [&](int i) {
    const Facet& facet = facets_[i];
    rays.for_each(facet.bounds, [&](std::size_t ray, const Vec3& point) {
      if (facet.is_hit(rays.axis, point)) rays.add(ray, facet.crossing(rays.axis, point), facet.normal);
    });
  });
}

bool ClosedSurface::encloses(const Vec3& point) const {
  const Section* section = sections_[0].before(point[0]);
  bool inside = section != nullptr && section->is_hit(point[1], point[2]);
  tree_.for_each({{section ? section->at() : -infinity, point[1], point[2]}, point}, [&](int i) {
    if (facets_[i].is_hit(0, point) && facets_[i].crossing(0, point) < point[0]) inside = !inside;
  });
  return inside;
}

}  // namespace fdtd::mesh
