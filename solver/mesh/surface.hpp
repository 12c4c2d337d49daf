#pragma once

#include <vector>

#include "solver/mesh/facet.hpp"
#include "solver/mesh/solid.hpp"

namespace fdtd::mesh {

/// The inside of a closed surface: where a line from afar has crossed an odd number of facets, whichever way they face.
class ClosedSurface final : public Solid {
 public:
  explicit ClosedSurface(const std::vector<Triangle>& triangles);

  Region bounds() const override { return tree_.bounds(); }
  Cover cover(const Region& region) const override;
  void describe(Survey& survey) const override;
  void trace(Rays& rays) const override;

  const std::vector<Facet>& facets() const { return facets_; }
  bool encloses(const Vec3& point) const;
  /// Whether the surface itself passes through a region.
  bool cuts(const Region& region) const;
  /// Whether it comes within `gap` of a facet.
  bool touches(const Facet& facet, double gap) const;

 private:
  std::vector<Facet> facets_;
  RegionTree tree_;
  std::array<Sections, 3> sections_;
};

}  // namespace fdtd::mesh
