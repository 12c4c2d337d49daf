#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "solver/core/overloaded.hpp"
#include "solver/model/checks.hpp"

namespace fdtd {
namespace {

// Fits one source, monitor or snapshot region.
class Fitter {
 public:
  Fitter(const Grid& grid, std::string key, std::vector<Finding>& findings)
      : grid_(grid), key_(std::move(key)), findings_(findings) {}

  bool fit_point(Vec3& point) {
    Region region{point, point};
    const bool fits = fit_whole(region);
    point = region.min;
    return fits;
  }

  // For a region whose faces matter, and which therefore cannot be cut.
  bool fit_whole(Region& region) {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      if (overhang(region, axis) > 0) return refuse_outside(region, axis);
      cut(region, axis);
    }
    return true;
  }

  // What passes a periodic seam comes back on the other side, if `wraps`. Otherwise it is cut off.
  bool fit_by_cutting(Region& region, bool wraps) {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      const double length = region.max[axis] - region.min[axis];
      const double inside =
          std::min(region.max[axis], grid_.upper(axis)) - std::max(region.min[axis], grid_.lower(axis));
      const double excess = overhang(region, axis);
      if (excess > 0 && inside <= tolerance(axis)) return refuse_outside(region, axis);
      const bool within_period = length <= grid_.length(axis) + tolerance(axis);
      if (excess > 0 && wraps && grid_.is_periodic(axis) && within_period) continue;
      if (excess > 0 && std::isfinite(excess)) {
        report(false, fmt::format("it reaches {} outside the grid along {}, and is cut at the wall; shorten it, or use "
                                  ".inf to span the grid",
                                  with_unit(excess, "m"), "xyz"[axis]));
      }
      cut(region, axis);
    }
    return true;
  }

  // A region that spans an axis, as a current sheet does, is meant to run through the layers at its ends.
  void warn_of_cpml(const Region& region, bool may_span) {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      const bool spans = region.min[axis] == grid_.lower(axis) && region.max[axis] == grid_.upper(axis);
      for (const int side : {0, 1}) {
        const int cells = grid_.walls[axis][side].cells;
        if ((spans && may_span) ||
            gap_to_wall(region, axis, side) >= grid_.layer_thickness(axis, side) - tolerance(axis))
          continue;
        return report(false, fmt::format("it lies {}in the CPML at {} ({} cells), where fields are absorbed and not "
                                         "physical; move it inward or enlarge the grid",
                                         region.min[axis] < region.max[axis] ? "partly or wholly " : "",
                                         face_name(axis, side), cells));
      }
    }
  }

  // The name of a wall on which the region lies and which makes `c` vanish there.
  std::optional<std::string> silencing_wall(const Region& region, Component c) const {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      for (const int side : {0, 1}) {
        const bool lies_on_it =
            region.min[axis] == region.max[axis] && gap_to_wall(region, axis, side) <= tolerance(axis);
        if (!lies_on_it || grid_.is_periodic(axis)) continue;
        const WallType type = grid_.walls[axis][side].type;
        const bool conducts = type == WallType::pec || type == WallType::cpml;
        if (conducts == is_staggered(c, axis)) continue;
        const char* kind = c == Component::u ? "fixed" : conducts ? "PEC" : "PMC";
        return fmt::format("the {} wall at {}{}", kind, face_name(axis, side),
                           type == WallType::cpml ? ", behind the CPML" : "");
      }
    }
    return std::nullopt;
  }

  void report(bool is_error, std::string message) { findings_.push_back({is_error, key_, std::move(message)}); }

 private:
  static std::string face_name(int axis, int side) {
    return fmt::format("{}_{}", "xyz"[axis], side == 0 ? "min" : "max");
  }
  double tolerance(int axis) const { return grid_.tolerance(axis); }

  double gap_to_wall(const Region& region, int axis, int side) const {
    return side == 0 ? region.min[axis] - grid_.lower(axis) : grid_.upper(axis) - region.max[axis];
  }

  // 0 if the region passes no wall by more than rounding.
  double overhang(const Region& region, int axis) const {
    const double excess = -std::min(gap_to_wall(region, axis, 0), gap_to_wall(region, axis, 1));
    return excess > tolerance(axis) ? excess : 0;
  }

  void cut(Region& region, int axis) const {
    for (double* face : {&region.min[axis], &region.max[axis]}) {
      if (*face < grid_.lower(axis) + tolerance(axis)) *face = grid_.lower(axis);
      if (*face > grid_.upper(axis) - tolerance(axis)) *face = grid_.upper(axis);
    }
  }

  bool refuse_outside(const Region& region, int axis) {
    const double face = gap_to_wall(region, axis, 0) < 0 ? region.min[axis] : region.max[axis];
    report(true, fmt::format("{0} = {1} is outside the grid, whose {0} runs from {2} to {3}; move it inside, or check "
                             "its unit (a bare number is in metres) and grid.origin",
                             "xyz"[axis], with_unit(face, "m"), with_unit(grid_.lower(axis), "m"),
                             with_unit(grid_.upper(axis), "m")));
    return false;
  }

  const Grid& grid_;
  std::string key_;
  std::vector<Finding>& findings_;
};

// A source that radiates nothing is an error if there is nothing else, since the whole result would be zero.
void fit_source(Source& source, bool is_alone, Fitter fitter) {
  std::visit(Overloaded{[&](CurrentSource& current) {
                          if (!fitter.fit_by_cutting(current.region, true)) return;
                          if (const auto wall = fitter.silencing_wall(current.region, current.component)) {
                            return fitter.report(is_alone,
                                                 fmt::format("the source lies on {}, which holds {} at zero, so it "
                                                             "would radiate nothing; move it inward",
                                                             *wall, name_of(current.component)));
                          }
                          fitter.warn_of_cpml(current.region, true);
                        },
                        [&](PlaneWave& wave) {
                          if (fitter.fit_by_cutting(wave.region, false)) fitter.warn_of_cpml(wave.region, false);
                        },
                        [&](ModeSource& mode) {
                          if (fitter.fit_by_cutting(mode.region, true)) fitter.warn_of_cpml(mode.region, true);
                        }},
             source.form);
}

bool is_closed_box(const Region& region, int dimensions) {
  return std::equal(region.min.begin(), region.min.begin() + dimensions, region.max.begin(), std::less<>());
}

void fit_monitor(Monitor& monitor, int dimensions, Fitter fitter) {
  const auto fit_point = [&](Vec3& point) {
    if (fitter.fit_point(point)) fitter.warn_of_cpml({point, point}, false);
  };
  const auto fit_region = [&](Region& region, bool is_closed) {
    if (is_closed ? fitter.fit_whole(region) : fitter.fit_by_cutting(region, true)) {
      fitter.warn_of_cpml(region, !is_closed);
    }
  };
  std::visit(Overloaded{[](EnergyMonitor&) {}, [&](ProbeMonitor& probe) { fit_point(probe.center); },
                        [&](ResonanceMonitor& resonances) { fit_point(resonances.center); },
                        [&](FluxMonitor& flux) { fit_region(flux.region, is_closed_box(flux.region, dimensions)); },
                        [&](FarFieldMonitor& far) { fit_region(far.region, true); },
                        [&](auto& dft_or_mode) { fit_region(dft_or_mode.region, false); }},
             monitor.form);
}

}  // namespace

std::vector<Finding> fit_to_grid(Job& job) {
  Problem& problem = job.problem;
  std::vector<Finding> findings;
  const bool is_alone = problem.sources.size() == 1 && problem.initial.empty();
  for (std::size_t k = 0; k < problem.sources.size(); ++k) {
    fit_source(problem.sources[k], is_alone, {problem.grid, fmt::format("sources.{}", k), findings});
  }
  for (std::size_t k = 0; k < problem.monitors.size(); ++k) {
    fit_monitor(problem.monitors[k], problem.grid.dimensions(),
                {problem.grid, fmt::format("monitors.{}", k), findings});
  }
  if (job.output.snapshots && job.output.snapshots->region) {
    Fitter(problem.grid, "output.snapshots.region", findings).fit_by_cutting(*job.output.snapshots->region, false);
  }
  return findings;
}

}  // namespace fdtd
