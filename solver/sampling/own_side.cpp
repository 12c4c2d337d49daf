#include "solver/sampling/own_side.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fdtd {
namespace {

// The part of an extent that lies in one half of a cell, and so is shared between the same two samples.
struct HalfCell {
  int cell = 0;
  int own = 0;   // the nearer sample
  int step = 0;  // from that to the other
  double own_share = 1;
  double other_share = 0;
  double centre = 0;  // in cells above the cell's lower node
  bool is_halfway = false;

  double share_of(int i) const { return i == own ? own_share : i == own + step ? other_share : 0; }
};
using Piece = std::array<HalfCell, 3>;

// A bit for each of some axes.
using AxisSet = unsigned;

constexpr bool has_axis(AxisSet axes, int axis) { return (axes >> axis & 1U) != 0; }

template <class Visit>
void for_each_subset(AxisSet axes, Visit&& visit) {
  for (AxisSet subset = 0; subset <= axes; ++subset) {
    if ((subset & ~axes) == 0) visit(subset);
  }
}

// The half cells from which sample `i` may get a share. A point between two is half in each.
std::vector<HalfCell> half_cells_around(const Grid& grid, Component c, int axis, const Extent& extent, int i) {
  const double shift = grid.shift(c, axis);
  std::vector<HalfCell> halves;
  const int first = 2 * i + static_cast<int>(2 * shift) - 2;
  for (int half = first; half < first + 4; ++half) {
    const double start = half / 2.0;
    const double low = extent.is_whole_period ? start : std::max(extent.low, start);
    const double high = extent.is_whole_period ? start + 0.5 : std::min(extent.high, start + 0.5);
    const bool is_point = extent.low == extent.high;
    if (is_point ? high < low : high <= low) continue;
    const double amount = !is_point ? high - low : low == start || low == start + 0.5 ? 0.5 : 1;
    const int own = static_cast<int>(std::lround(start + 0.25 - shift));
    const double centre = (low + high) / 2;
    const int step = start + 0.25 > own + shift ? 1 : -1;
    double way = std::abs(centre - shift - own);
    const bool is_halfway = way == 0.5;
    if (is_point && grid.is_graded(axis)) {
      way = grid.distance(axis, own + shift, centre) / grid.distance(axis, own + shift, own + shift + step);
    }
    halves.push_back({half >> 1, own, step, amount * (1 - way), amount * way, centre - (half >> 1), is_halfway});
  }
  return halves;
}

// The edges of a cell that are not metal and that the fields at one place in it reach without leaving it.
class OpenEdges {
 public:
  OpenEdges(const Metal& metal, const Piece& piece)
      : grid_(metal.grid()), cell_{piece[0].cell, piece[1].cell, piece[2].cell} {
    unsigned open = 0;
    double nearest = HUGE_VAL;
    for_each_in_cell({Component::ex, Component::ey, Component::ez}, [&](Component e, Index3 at) {
      if (metal.holds(e, at)) return;
      open |= edges_of(e, at);
      double distance = 0;
      for (int axis = 0; axis < 3; ++axis) {
        distance += std::pow(at[axis] - cell_[axis] + grid_.shift(e, axis) - piece[axis].centre, 2);
      }
      if (distance < nearest) reached_ = edges_of(e, at);
      nearest = std::min(nearest, distance);
    });
    // Two edges are coupled by the H sample of a face that they share.
    for (unsigned before = 0; before != reached_ && reached_ != open;) {
      before = reached_;
      for_each_in_cell({Component::hx, Component::hy, Component::hz}, [&](Component h, Index3 at) {
        if (reach(h, at)) reached_ |= edges_of(h, at) & open;
      });
    }
  }

  bool reach(Component c, Index3 at) const { return (edges_of(c, at) & reached_) != 0; }

 private:
  template <class Visit>
  void for_each_in_cell(const std::array<Component, 3>& field, Visit&& visit) const {
    for (const Component c : field) {
      if (!has_component(grid_.model, c)) continue;
      Box box{cell_, cell_ + Index3{1, 1, 1}};
      for (int axis = 0; axis < grid_.dimensions(); ++axis) box.hi[axis] += is_staggered(c, axis) ? 0 : 1;
      for_each_sample(box, [&](Index3 at) { visit(c, at); });
    }
  }

  // A bit for an E sample of the cell, or for each of those around an H sample.
  unsigned edges_of(Component c, Index3 at) const {
    if (is_electric(c)) return 1U << (8 * axis_of(c) + Box{cell_, cell_ + Index3{2, 2, 2}}.offset(at));
    unsigned edges = 0;
    for_each_edge_around(grid_, c, at, [&](Component e, Index3 edge) { edges |= edges_of(e, edge); });
    return edges;
  }

  const Grid& grid_;
  Index3 cell_;
  unsigned reached_ = 0;
};

// Whether metal lies between a sample and the next one along a staggered axis: the edge between two H samples, or any
// edge that ends on the node between two E samples.
bool is_parted(const Metal& metal, Component c, Index3 at, int axis, int step) {
  at[axis] += step > 0 ? 1 : 0;
  if (is_magnetic(c)) return metal.holds(electric(3 - axis - axis_of(c)), at);
  for (int other = 0; other < metal.grid().dimensions(); ++other) {
    if (metal.holds(electric(other), at) || metal.holds(electric(other), at - along(other))) return true;
  }
  return false;
}

// Where the share goes that is meant for the sample a step from `own` along each of `axes`. Two samples that trade
// shares are treated alike, so that an even current stays even.
Index3 destination(const Metal& metal, Component c, const Piece& piece, Index3 own, AxisSet axes) {
  const auto step = [&](int axis) { return along(axis, piece[axis].step); };
  const auto parted = [&](Index3 from, int axis) { return is_parted(metal, c, from, axis, piece[axis].step); };
  if (axes == 0) return own;
  const int a = std::countr_zero(axes);
  const int b = static_cast<int>(std::bit_width(axes)) - 1;
  if (a == b) return parted(own, a) ? own : own + step(a);

  const int across_a = int{parted(own, a)} + int{parted(own + step(b), a)};
  const int across_b = int{parted(own, b)} + int{parted(own + step(a), b)};
  if (across_a + across_b == 0) return own + step(a) + step(b);
  if (across_a == 2 && !parted(own, b)) return own + step(b);
  if (across_b == 2 && !parted(own, a)) return own + step(a);
  return own;
}

// A point on a plane of nodes is in the cells on both sides. Those that are not solid metal take all of it.
double surface_factor(const Metal& metal, Component c, const Piece& piece, Index3 own, AxisSet staggered) {
  AxisSet on_planes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (has_axis(staggered, axis) && piece[axis].is_halfway) on_planes |= 1U << axis;
  }
  double open = 1;
  for_each_subset(on_planes, [&](AxisSet crossed) {
    Index3 at = own;
    for (int axis = 0; axis < 3; ++axis) at[axis] += has_axis(crossed, axis) ? piece[axis].step : 0;
    if (crossed != 0 && !metal.holds(c, at)) ++open;
  });
  return (1U << std::popcount(on_planes)) / open;
}

double share_from(const Metal& metal, Component c, const Piece& piece, Index3 at) {
  Index3 own = at;
  AxisSet staggered = 0;
  for (int axis = 0; axis < metal.grid().dimensions(); ++axis) {
    if (!is_staggered(c, axis)) continue;
    staggered |= 1U << axis;
    own[axis] = piece[axis].own;
  }
  double sum = 0;
  for_each_subset(staggered, [&](AxisSet crossed) {
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      share *= piece[axis].share_of(own[axis] + (has_axis(crossed, axis) ? piece[axis].step : 0));
    }
    if (share > 0 && destination(metal, c, piece, own, crossed) == at) sum += share;
  });
  if (sum == 0 || !OpenEdges(metal, piece).reach(c, own)) return 0;
  return sum * surface_factor(metal, c, piece, own, staggered);
}

// Whether any edge of the cells from which a sample gets shares is metal.
bool meets_metal(const Metal& metal, Component c, Index3 at) {
  const Grid& grid = metal.grid();
  bool meets = false;
  for (const Component e : {Component::ex, Component::ey, Component::ez}) {
    if (!has_component(grid.model, e)) continue;
    Box edges{at, at + Index3{1, 1, 1}};
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      edges.lo[axis] -= 1;
      edges.hi[axis] += int{is_staggered(c, axis)} + int{!is_staggered(e, axis)};
    }
    for_each_sample(edges, [&](Index3 edge) { meets = meets || metal.holds(e, edge); });
  }
  return meets;
}

}  // namespace

std::optional<double> own_side_weight(const Metal& metal, Component c, const Extents& extents, Index3 at) {
  if (!metal.is_near({at, at})) return std::nullopt;
  std::array<std::vector<HalfCell>, 3> halves;
  halves.fill({HalfCell{}});
  double linear = 1;
  bool is_deep_inside = true;  // where neighbours trade equal shares
  for (int axis = 0; axis < metal.grid().dimensions(); ++axis) {
    halves[axis] = half_cells_around(metal.grid(), c, axis, extents[axis], at[axis]);
    double factor = 0;
    for (const HalfCell& half : halves[axis]) factor += half.share_of(at[axis]);
    linear *= factor;
    is_deep_inside = is_deep_inside && factor == 1 && halves[axis].size() == 4;
  }
  // E in metal does nothing. H there would gather a magnetic current for ever, and show it on both sides.
  if (metal.holds(c, at)) return is_magnetic(c) && linear > 0 ? std::optional(0.0) : std::nullopt;
  if (is_deep_inside || !meets_metal(metal, c, at)) return std::nullopt;

  double weight = 0;
  for (const HalfCell& z : halves[2]) {
    for (const HalfCell& y : halves[1]) {
      for (const HalfCell& x : halves[0]) weight += share_from(metal, c, {x, y, z}, at);
    }
  }
  return std::abs(weight - linear) > 1e-12 * linear ? std::optional(weight) : std::nullopt;
}

std::optional<std::vector<double>> own_side_weights(const Metal& metal, Component c, const Vec3& point) {
  const Grid& grid = metal.grid();
  const BoxWeights linear = point_weights(grid, c, point);
  if (!metal.is_near(linear.box())) return std::nullopt;
  const Extents extents = metal.extents_of(c, {point, point});
  BoxWeights moved;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    moved.axes[axis] = point_weights(grid, c, axis, extents[axis].low);
  }
  std::vector<double> weights;
  bool differ = false;
  for_each_sample(linear.box(), [&](Index3 at) {
    const double weight = moved.box().contains(at) ? own_side_weight(metal, c, extents, at).value_or(moved.at(at)) : 0;
    weights.push_back(weight);
    differ = differ || (weight != linear.at(at) && !metal.holds(c, at));
  });
  return differ ? std::optional(weights) : std::nullopt;
}

}  // namespace fdtd
