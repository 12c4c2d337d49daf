#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/mesh/bodies.hpp"
#include "solver/mesh/surface.hpp"

namespace fdtd::mesh {
namespace {

struct Body {
  ClosedSurface surface;
  double volume = 0;          // negative if it faces inward, and 0 if its facets disagree
  std::vector<int> around{};  // the bodies in which it is nested, in order
  int depth = 0;              // of that nesting

  bool is_hollow() const { return depth % 2 == 1; }
};

std::vector<Body> bodies_of(const std::vector<std::vector<Triangle>>& surfaces) {
  std::vector<Body> bodies;
  bodies.reserve(surfaces.size());
  for (const auto& surface : surfaces) bodies.push_back({ClosedSurface(surface), signed_volume(surface).value_or(0)});
  return bodies;
}

RegionTree tree_of(const std::vector<Body>& bodies) {
  std::vector<Region> bounds(bodies.size());
  std::ranges::transform(bodies, bounds.begin(), [](const Body& body) { return body.surface.bounds(); });
  return RegionTree(bounds);
}

/// The bodies of one surface mesh. They fill their union, but one that is nested in another is a hollow in it.
class Assembly : public Solid {
 public:
  Assembly(const std::vector<std::vector<Triangle>>& surfaces, const Grid& grid)
      : grid_(grid),
        gap_(std::min({grid.tolerance(0), grid.tolerance(1), grid.tolerance(2)})),
        bodies_(bodies_of(surfaces)),
        tree_(tree_of(bodies_)) {
    for (Body& body : bodies_) {
      const Vec3 corner = body.surface.bounds().min;
      tree_.for_each(grid.grown({corner, corner}, cell_tolerance), [&](int other) {
        if (is_nested(body, bodies_[other])) body.around.push_back(other);
      });
      std::ranges::sort(body.around);
    }
    std::vector<int> outermost_first(bodies_.size());
    std::iota(outermost_first.begin(), outermost_first.end(), 0);
    std::ranges::sort(outermost_first, {}, [&](int i) { return bodies_[i].around.size(); });
    for (const int i : outermost_first) {
      for (const int outer : bodies_[i].around) bodies_[i].depth = std::max(bodies_[i].depth, bodies_[outer].depth + 1);
    }
  }

  Region bounds() const override { return tree_.bounds(); }

  Cover cover(const Region& region) const override {
    if (tree_.any(region, [&](int i) { return bodies_[i].surface.cuts(region); })) {
      return is_in_open_mouth(region) ? Cover::none : Cover::partial;
    }
    return fills(middle(region)) ? Cover::full : Cover::none;
  }

  void describe(Survey& survey) const override {
    tree_.for_each(survey.cell(), [&](int i) { bodies_[i].surface.describe(survey); });
  }

  void trace(Rays& rays) const override {
    thread_local Rays each;  // its layers are the bodies
    each.axis = rays.axis;
    each.region = rays.region;
    each.across = rays.across;
    each.crossings.resize(std::max(each.crossings.size(), rays.crossings.size()));
    rays.for_each(all_space, [&](std::size_t ray, const Vec3& /*point*/) { each.crossings[ray].clear(); });
    tree_.for_each(rays.region, [&](int i) {
      each.layer = i;
      bodies_[i].surface.trace(each);
    });
    rays.for_each(all_space, [&](std::size_t ray, const Vec3& /*point*/) { unite(each.crossings[ray], ray, rays); });
  }

 private:
  // One that touches the other's surface from within is nested only if it faces the opposite way, as a bore does.
  bool is_nested(const Body& inner, const Body& outer) const {
    const std::vector<Facet>& facets = inner.surface.facets();
    if (&inner == &outer || !encloses(grid_.grown(outer.surface.bounds(), cell_tolerance), inner.surface.bounds(), 3)) {
      return false;
    }
    if (std::ranges::none_of(facets, [&](const Facet& facet) { return outer.surface.touches(facet, gap_); })) {
      return outer.surface.encloses(facets.front().corners[0]);
    }
    const auto is_in_or_on = [&](const Vec3& corner) {
      return outer.surface.cover(grid_.grown({corner, corner}, cell_tolerance)) != Cover::none;
    };
    return inner.volume * outer.volume < 0 && std::abs(inner.volume) < std::abs(outer.volume) * (1 - 1e-6) &&
           std::ranges::all_of(facets, [&](const Facet& f) { return std::ranges::all_of(f.corners, is_in_or_on); });
  }

  /// Whether a point in just these bodies is filled: whether one is solid, and has none of the others nested in it.
  bool is_filled(const std::vector<int>& holding) const {
    return std::ranges::any_of(holding, [&](int body) {
      const auto is_within = [&](int other) { return std::ranges::binary_search(bodies_[other].around, body); };
      return !bodies_[body].is_hollow() && std::ranges::none_of(holding, is_within);
    });
  }

  bool fills(const Vec3& point) const {
    thread_local std::vector<int> holding;
    holding.clear();
    tree_.for_each({point, point}, [&](int i) {
      if (bodies_[i].surface.encloses(point)) holding.push_back(i);
    });
    return is_filled(holding);
  }

  /// Whether a speck lies on a hollow's surface with nothing on either side. That is no sheet.
  bool is_in_open_mouth(const Region& region) const {
    if (!encloses(grid_.grown({region.min, region.min}, 4 * cell_tolerance), region, 3)) return false;
    if (!tree_.any(region, [&](int i) { return bodies_[i].is_hollow() && bodies_[i].surface.cuts(region); })) {
      return false;
    }
    for (unsigned corner = 0; corner < 8; ++corner) {
      if (fills(corner_of(region, corner))) return false;
    }
    return true;
  }

  /// Passes on those of the bodies' crossings at which a ray enters or leaves the whole.
  void unite(std::vector<Crossing>& crossings, std::size_t ray, Rays& rays) const {
    thread_local std::vector<int> holding;
    holding.clear();
    std::ranges::sort(crossings, {}, &Crossing::at);
    bool inside = false;
    bool is_near_hollow = false;
    for (const Crossing& crossing : crossings) {
      if (std::erase(holding, crossing.layer) == 0) holding.push_back(crossing.layer);
      is_near_hollow = is_near_hollow || bodies_[crossing.layer].is_hollow();
      if (is_filled(holding) == inside) continue;
      if (inside && is_near_hollow && crossing.at - rays.crossings[ray].back().at <= gap_) {
        rays.crossings[ray].pop_back();  // an open mouth
      } else {
        rays.add(ray, crossing.at, crossing.normal);
      }
      inside = !inside;
    }
  }

  const Grid& grid_;
  double gap_;  // surfaces that are closer touch
  std::vector<Body> bodies_;
  RegionTree tree_;
};

}  // namespace

std::unique_ptr<Solid> make_solid(const SurfaceMesh& surface, const Grid& grid, Rules rules) {
  if (rules == Rules::current) {
    const std::vector<std::vector<Triangle>> bodies = split_into_bodies(*surface.triangles);
    if (bodies.size() > 1) return std::make_unique<Assembly>(bodies, grid);
  }
  return std::make_unique<ClosedSurface>(*surface.triangles);
}

}  // namespace fdtd::mesh
