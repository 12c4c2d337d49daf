#include "solver/model/grading/axis_mesher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/model/grading/anchors.hpp"
#include "solver/model/grading/segments.hpp"
#include "solver/model/grid.hpp"

namespace fdtd::grading {
namespace {

using Nodes = std::vector<double>;

// A periodic axis also feels its limits a period to either side. A cell that only reaches into a limit must obey it,
// so a limit goes on for a cell beyond each end that is no anchor.
SizeProfile profile_of(const AxisDemands& demands, const Nodes* anchors) {
  std::vector<CellLimit> limits;
  const double period = demands.is_periodic ? demands.length() : 0;
  for (CellLimit limit : demands.limits) {
    const bool is_thin = limit.high - limit.low < position_tolerance * limit.cell;
    const auto overhang = [&](double end) {
      return is_thin || (anchors && !has_near(*anchors, end, position_tolerance * limit.cell)) ? limit.cell : 0;
    };
    limit = {std::max(limit.low - overhang(limit.low), demands.low),
             std::min(limit.high + overhang(limit.high), demands.high), limit.cell};
    if (limit.low >= limit.high) continue;
    limits.push_back(limit);
    if (!demands.is_periodic) continue;
    for (const double shift : {-period, period}) limits.push_back({limit.low + shift, limit.high + shift, limit.cell});
  }
  limits.push_back({demands.low - period, demands.high + period, demands.length()});
  return SizeProfile(limits, slope_of(demands.growth)).part(demands.low, demands.high);
}

double shortest_of(const Nodes& nodes) { return GradedAxis(nodes).shortest_cell(); }

// The longest cell, to a few percent, of which `count` fit under the profile from a wall.
double longest_layer_cell(const AxisDemands& demands, const SizeProfile& profile, int side) {
  const double wall = side == 0 ? demands.low : demands.high;
  const auto allowed = [&](double cell) {
    const double face = wall + (side == 0 ? 1 : -1) * demands.layer_cells[side] * cell;
    return profile.part(std::min(wall, face), std::max(wall, face)).least();
  };
  double cell = profile.at(wall);
  while (demands.layer_cells[side] > 0 && allowed(cell) < cell) cell = std::max(allowed(cell), 0.97 * cell);
  return cell;
}

// Gives the even stretch its limit and a margin of two cells. If that leaves a layer no room, it takes the layer in.
void settle_even_stretch(AxisDemands& demands) {
  auto& [low, high] = *demands.even;
  low = std::max(low, demands.low);
  high = std::min(high, demands.high);
  const SizeProfile profile = profile_of(demands, nullptr);
  const double cell = profile.part(low, high).least();
  low -= 2 * cell;
  high += 2 * cell;
  std::array has_room{low - demands.low > (demands.layer_cells[0] + 2) * cell,
                      demands.high - high > (demands.layer_cells[1] + 2) * cell};
  if (demands.is_periodic) has_room.fill(has_room[0] && has_room[1]);
  if (!has_room[0]) low = demands.low;
  if (!has_room[1]) high = demands.high;
  for (const int side : {0, 1}) demands.layer_cells[side] *= has_room[side] ? 1 : 0;
  demands.limits.push_back({low, high, cell});
}

class AxisMesher {
 public:
  explicit AxisMesher(const AxisDemands& demands)
      : demands_(demands), profile_(profile_of(demands, nullptr)), required_(required_anchors(demands, profile_)) {}

  // The layers' cells shrink until the cells beside them keep within the growth.
  Nodes mesh(bool takes_preferred) const {
    const SizeProfile strict = profile_of(demands_, &required_);
    std::array<double, 2> cells{longest_layer_cell(demands_, strict, 0), longest_layer_cell(demands_, strict, 1)};
    while (true) {
      for (const int side : {0, 1}) cells[side] = fitted_layer_cell(side, cells[side]);
      Nodes nodes = mesh_between_layers(cells, takes_preferred);
      const std::array beside{nodes[1] - nodes[0], nodes.end()[-1] - nodes.end()[-2]};
      const std::array<double, 2> tried = cells;
      for (const int side : {0, 1}) {
        if (demands_.layer_cells[side] > 0 && cells[side] > demands_.growth * beside[side]) cells[side] *= 0.96;
      }
      if (cells != tried) continue;
      Nodes lower_layer;
      for (int i = 0; i < demands_.layer_cells[0]; ++i) lower_layer.push_back(demands_.low + i * cells[0]);
      for (int i = demands_.layer_cells[1]; i-- > 0;) nodes.push_back(demands_.high - i * cells[1]);
      nodes.insert(nodes.begin(), lower_layer.begin(), lower_layer.end());
      return nodes;
    }
  }

  /// Equal cells that meet the demands; none if they would miss a required node, or be more than `most`.
  Nodes even_mesh(double most) const {
    const SizeProfile flat = profile_.under(profile_.least());
    if (flat.cells() > most) return {};
    const int count = cell_count(flat);
    const bool needs_middle = has_near(required_, demands_.middle(), position_tolerance * flat.least());
    Nodes nodes = flat.nodes(needs_middle ? count + count % 2 : count);
    const auto is_node = [&](double x) {
      const bool is_overruled = demands_.even && x >= (*demands_.even)[0] && x <= (*demands_.even)[1];
      return is_overruled || has_near(nodes, x, 0.01 * position_tolerance * flat.least());
    };
    return std::ranges::all_of(required_, is_node) ? nodes : Nodes{};
  }

 private:
  double depth_of(double x, int side) const { return side == 0 ? x - demands_.low : demands_.high - x; }

  // No longer than `cell`. The layer ends before the even stretch, and has a node on the innermost required one in it.
  double fitted_layer_cell(int side, double cell) const {
    const int count = demands_.layer_cells[side];
    if (count == 0) return cell;
    if (demands_.even) cell = std::min(cell, depth_of((*demands_.even)[side], side) / (count + 1));
    double innermost = 0;
    for (const double x : required_) {
      if (depth_of(x, side) < count * cell) innermost = std::max(innermost, depth_of(x, side));
    }
    return innermost < cell / 2 ? cell : innermost / std::ceil(innermost / cell - 1e-9);
  }

  Nodes mesh_between_layers(std::array<double, 2> cells, bool takes_preferred) const {
    const auto [lower_count, upper_count] = demands_.layer_cells;
    const double low = demands_.low + lower_count * cells[0];
    const double high = demands_.high - upper_count * cells[1];
    Nodes anchors{low};
    for (const double x : required_) {
      if (x > low + position_tolerance * cells[0] && x < high - position_tolerance * cells[1]) anchors.push_back(x);
    }
    anchors.push_back(high);
    if (takes_preferred) anchors = with_preferred(demands_, profile_, std::move(anchors));
    return fill_segments(demands_, profile_of(demands_, &anchors), anchors,
                         {lower_count > 0 ? demands_.growth * cells[0] : HUGE_VAL,
                          upper_count > 0 ? demands_.growth * cells[1] : HUGE_VAL});
  }

  const AxisDemands& demands_;
  SizeProfile profile_;
  Nodes required_;
};

// Equal cells reflect nothing, so they are worth a few more.
Nodes best_mesh(const AxisDemands& demands) {
  const AxisMesher mesher(demands);
  Nodes nodes = mesher.mesh(false);
  if (Nodes even = mesher.even_mesh(1.03 * static_cast<double>(nodes.size())); !even.empty()) return even;
  Nodes aligned = demands.preferred.empty() ? nodes : mesher.mesh(true);
  return shortest_of(aligned) > 0.8 * shortest_of(nodes) ? aligned : nodes;
}

bool is_symmetric(const AxisDemands& demands, const Nodes& nodes) {
  const double slack = position_tolerance * shortest_of(nodes);
  return std::equal(nodes.begin(), nodes.end(), nodes.rbegin(),
                    [&](double a, double b) { return std::abs(a + b - 2 * demands.middle()) < slack; });
}

void add_mirror_images(AxisDemands& demands) {
  const auto image = [&](double x) { return demands.low + demands.high - x; };
  for (const CellLimit& limit : std::vector(demands.limits)) {
    demands.limits.push_back({image(limit.high), image(limit.low), limit.cell});
  }
  for (Nodes* places : {&demands.required, &demands.preferred}) {
    for (const double x : Nodes(*places)) places->push_back(image(x));
  }
  if (!demands.even) return;
  const double low = std::min((*demands.even)[0], image((*demands.even)[1]));
  demands.even = {low, image(low)};
}

// The mesh of the lower half and its image, which have a node in the middle at any cost.
Nodes mirrored_mesh(const AxisDemands& demands) {
  AxisDemands half = demands;
  half.high = demands.middle();
  half.is_periodic = false;
  half.layer_cells[1] = 0;
  if (half.even) (*half.even)[1] = half.high;
  Nodes nodes = best_mesh(half);
  for (std::size_t i = nodes.size() - 1; i-- > 0;) nodes.push_back(demands.high - (nodes[i] - demands.low));
  return nodes;
}

}  // namespace

AxisMesh mesh_axis(AxisDemands demands) {
  if (demands.is_mirrored) add_mirror_images(demands);
  const double least_cells = 2.0 * std::ranges::max(demands.layer_cells) + 2;
  demands.limits.push_back({demands.low, demands.high, demands.length() / least_cells});
  // Cells that are lost in the rounding of the coordinates would upset all that follows.
  const double finest = std::ranges::min(demands.limits, {}, &CellLimit::cell).cell;
  const double farthest = std::max({std::abs(demands.low), std::abs(demands.high)});
  if (finest < 1e-8 * farthest) return {.cells_needed = farthest / finest};

  if (demands.even) settle_even_stretch(demands);
  const SizeProfile profile = profile_of(demands, nullptr);
  AxisMesh mesh{.cells_needed = profile.cells()};
  if (!(mesh.cells_needed <= most_graded_cells)) return mesh;

  const Nodes anchors = required_anchors(demands, profile);
  mesh.is_crowded = static_cast<double>(anchors.size()) > 100 + 2 * mesh.cells_needed;
  if (mesh.is_crowded) demands.required.clear();
  mesh.nodes = best_mesh(demands);

  // A node in the middle, if it is cheap, gives a scene the same mesh with and without its plane of symmetry.
  const bool has_room = !has_near(anchors, demands.middle(), sliver_share * profile.at(demands.middle()));
  if (mesh.nodes.size() % 2 == 0 && has_room && is_symmetric(demands, mesh.nodes)) {
    demands.required.push_back(demands.middle());
    Nodes halved = best_mesh(demands);
    if (shortest_of(halved) > 0.7 * shortest_of(mesh.nodes)) mesh.nodes = std::move(halved);
  }
  if (demands.is_mirrored && (mesh.nodes.size() % 2 == 0 || !is_symmetric(demands, mesh.nodes))) {
    mesh.nodes = mirrored_mesh(demands);
  }
  return mesh;
}

}  // namespace fdtd::grading
