#include "solver/plan/revisions.hpp"

#include <algorithm>
#include <cmath>

#include "solver/model/cpml_grading.hpp"
#include "solver/plan/cpml_media.hpp"
#include "solver/sampling/own_side.hpp"

namespace fdtd {
namespace {

// The release shared every current linearly, whatever metal was near.
bool is_revised(const Metal& metal, const CurrentSource& current) {
  const Grid& grid = metal.grid();
  const Component c = current.component;
  const Extents extents = metal.extents_of(c, current.region);
  BoxWeights linear;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const Extent& extent = extents[axis];
    if (extent != extent_of(grid, current.region, axis)) return true;
    linear.axes[axis] =
        extent.low < extent.high ? integrated_weights(grid, c, axis, extent) : point_weights(grid, c, axis, extent.low);
  }
  if (!metal.is_near(linear.box())) return false;
  bool differs = false;
  for_each_sample(linear.box(), [&](Index3 at) { differs = differs || own_side_weight(metal, c, extents, at); });
  return differs;
}

bool is_revised(const Metal& metal, const Monitor& monitor) {
  if (const auto* resonances = std::get_if<ResonanceMonitor>(&monitor.form)) {
    return own_side_weights(metal, resonances->component, resonances->center).has_value();
  }
  const auto* probe = std::get_if<ProbeMonitor>(&monitor.form);
  return probe && std::ranges::any_of(probe->components, [&](Component c) {
           return own_side_weights(metal, c, probe->center).has_value();
         });
}

// The release tuned a face for the geometric mean of the extreme permittivities among a lattice of points on it.
double released_cpml_index(const Problem& problem, const Mesher& mesher, int axis, int side) {
  constexpr int most_points = 32;
  const Grid& grid = problem.grid;
  const Component c = grid.model == Model::tmz ? Component::ez : electric(axis == 0 ? 1 : 0);
  const Index3 last = grid.samples(c).hi - Index3{1, 1, 1};
  Index3 points;
  for (int other = 0; other < 3; ++other) points[other] = other == axis ? 1 : std::min(last[other] + 1, most_points);

  double least = HUGE_VAL;
  double greatest = 0;
  std::vector<MediumRun> runs;
  for_each_sample({{}, points}, [&](Index3 point) {
    Index3 at;
    for (int other = 0; other < 3; ++other) {
      const std::int64_t from_end = std::min(point[other], points[other] - 1 - point[other]);
      const auto inset = static_cast<int>(from_end * last[other] / std::max(points[other] - 1, 1));
      at[other] = from_end == point[other] ? inset : last[other] - inset;
    }
    at[axis] = side == 0 ? 1 : grid.cells[axis] - 1;
    mesher.row(c, at, 1, runs);
    if (runs.front().medium.is_pec) return;
    least = std::min(least, runs.front().medium.eps_or_mu);
    greatest = std::max(greatest, runs.front().medium.eps_or_mu);
  });
  const double epsilon = greatest > 0 ? std::sqrt(least * greatest) : 1;
  return std::sqrt(epsilon * problem.materials[problem.background].mu);
}

bool is_cpml_revised(const Problem& problem) {
  const Mesher mesher(problem);
  for (int axis = 0; axis < problem.grid.dimensions(); ++axis) {
    for (const int side : {0, 1}) {
      if (problem.grid.walls[axis][side].type != WallType::cpml) continue;
      const CpmlMedia media = cpml_media(problem, mesher, axis, side);
      if (media.index != released_cpml_index(problem, mesher, axis, side)) return true;
      if (tuned_grading(problem, axis, side, media).wavelength > 0) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::string> parts_revised_since_release(const Problem& problem) {
  const Metal metal(problem);
  const auto is_revised_source = [&](const Source& source) {
    const auto* current = std::get_if<CurrentSource>(&source.form);
    return current && is_revised(metal, *current);
  };
  const auto is_revised_probe = [&](const Monitor& monitor) { return is_revised(metal, monitor); };
  std::vector<std::string> parts;
  if (std::ranges::any_of(problem.sources, is_revised_source)) parts.emplace_back("sources");
  if (std::ranges::any_of(problem.monitors, is_revised_probe)) parts.emplace_back("probes");
  if (is_cpml_revised(problem)) parts.emplace_back("CPML");
  return parts;
}

}  // namespace fdtd
