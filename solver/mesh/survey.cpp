#include "solver/mesh/survey.hpp"

#include <algorithm>
#include <cmath>

#include "solver/mesh/rays.hpp"

namespace fdtd::mesh {

void Survey::reset(const Vec3& centre, const Vec3& spacing) {
  centre_ = centre;
  spacing_ = spacing;
  for (int axis = 0; axis < 3; ++axis) {
    cell_.min[axis] = centre[axis] - (0.5 - cell_tolerance) * spacing[axis];
    cell_.max[axis] = centre[axis] + (0.5 - cell_tolerance) * spacing[axis];
    faces_[axis].clear();
  }
  slanted_ = {};
  least_incidence_ = {1, 1, 1};
  tightly_curved_ = false;
  nearly_along_grid_ = false;
}

void Survey::add_face(int axis, double coordinate) {
  if (coordinate < cell_.min[axis] || coordinate > cell_.max[axis]) return;
  faces_[axis].push_back((coordinate - centre_[axis]) / spacing_[axis]);
}

void Survey::add_plane(const Vec3& point, const Vec3& normal) {
  constexpr double negligible = 1e-9;
  const auto leans = [](double component) { return std::abs(component) > negligible; };
  const bool along_grid = std::ranges::count_if(normal, leans) < 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (!leans(normal[axis])) continue;
    if (along_grid) add_face(axis, point[axis]);
    slanted_[axis] = slanted_[axis] || !along_grid;
  }
  if (!along_grid) add_slant(normal);
}

void Survey::add_round(const Vec3& centre, double radius, int straight_axis) {
  Vec3 outward{};
  for (int axis = 0; axis < 3; ++axis) {
    // The small addition gives a cell at the very centre a direction.
    if (axis != straight_axis) outward[axis] = std::abs(centre_[axis] - centre[axis]) + cell_tolerance * spacing_[axis];
  }
  const Vec3 reach{radius, radius, radius};
  add_curve(outward, radius, {difference(centre, reach), sum(centre, reach)}, straight_axis);
}

void Survey::add_curve(const Vec3& normal, double radius, const Region& bounds, int straight_axis) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == straight_axis) continue;
    slanted_[axis] = true;
    if (radius > 2.3 * spacing_[axis]) continue;
    tightly_curved_ = true;
    add_face(axis, bounds.min[axis]);
    add_face(axis, bounds.max[axis]);
  }
  add_slant(normalized(normal));
}

void Survey::add_grain(const Vec3& normal) {
  for (int axis = 0; axis < 3; ++axis) slanted_[axis] = slanted_[axis] || normal[axis] != 0;
}

// Slopes count in cells, not metres, since that is how the rays are spread.
void Survey::add_slant(const Vec3& normal) {
  const Vec3 scaled = normalized({normal[0] * spacing_[0], normal[1] * spacing_[1], normal[2] * spacing_[2]});
  for (int axis = 0; axis < 3; ++axis) {
    least_incidence_[axis] = std::min(least_incidence_[axis], scaled[axis] * scaled[axis]);
    nearly_along_grid_ = nearly_along_grid_ || std::abs(scaled[axis]) > 0.997;
  }
}

double Survey::trust(int axis) const {
  if (slanted_ == std::array<bool, 3>{}) return 1;
  const double incidence = least_incidence_[axis] + 0.01;
  return slanted_[axis] ? incidence * incidence * incidence : 0;
}

// The midpoint rule's error falls with the square of the strips' width if some axis meets all surfaces steeply, but
// only with the width itself at an edge, where none does. The thresholds are no round numbers, so that rounding does
// not part the two halves of a symmetric scene.
int Survey::strips_per_cell() const {
  const bool in_plane = std::ranges::count(slanted_, true) < 3;
  const int at_edge_in_space = nearly_along_grid_ ? 64 : 32;
  if (std::ranges::max(least_incidence_) < 0.23) return in_plane ? 128 : at_edge_in_space;
  return (in_plane ? 16 : 8) * (tightly_curved_ ? 2 : 1);
}

void Survey::divide(int axis, Span span, std::vector<Span>& strips) {
  std::vector<double>& faces = faces_[axis];
  // A cut at the sample gives the half cell at a mirror wall the very rays of the doubled scene.
  if (slanted_[axis]) faces.push_back(0);
  std::ranges::sort(faces);

  const int density = slanted_[axis] ? strips_per_cell() : 1;
  strips.clear();
  double lo = span.lo;
  const auto fill_up_to = [&](double hi) {
    const int count = std::max(1, static_cast<int>(std::ceil((hi - lo - cell_tolerance) * density)));
    const double width = (hi - lo) / count;
    for (int i = 0; i < count; ++i) strips.push_back({lo + i * width, lo + (i + 1) * width});
    lo = hi;
  };
  for (const double face : faces) {
    if (face > lo + cell_tolerance && face < span.hi - cell_tolerance) fill_up_to(face);
  }
  fill_up_to(span.hi);
}

}  // namespace fdtd::mesh
