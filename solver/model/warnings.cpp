#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "solver/model/checks.hpp"
#include "solver/model/resolution.hpp"
#include "solver/model/scene.hpp"

namespace fdtd {
namespace {

constexpr double least_excitation = 1e-3;  // of the spectrum's peak amplitude
constexpr std::size_t most_of_a_kind = 5;

// Warnings of one kind, of which a scene of many shapes could raise thousands.
class WarningList {
 public:
  explicit WarningList(std::vector<Finding>& findings) : findings_(findings) {}

  void add(std::string key, std::string message) {
    if (++count_ <= most_of_a_kind) {
      last_ = findings_.size();
      last_message_ = message;
      findings_.push_back({false, std::move(key), std::move(message)});
    } else {
      findings_[last_].message = fmt::format("{} (and {} more like this)", last_message_, count_ - most_of_a_kind);
    }
  }

 private:
  std::vector<Finding>& findings_;
  std::size_t count_ = 0;
  std::size_t last_ = 0;
  std::string last_message_;
};

void warn_of_coarse_grid(const Problem& problem, std::vector<Finding>& findings) {
  WarningList coarse(findings);
  for (const auto& [material, frequency, cells] : resolutions(problem)) {
    if (cells >= least_cells_per_wavelength * (1 - 1e-9)) break;
    coarse.add("grid", fmt::format("only {:.3g} cells per wavelength in {} at {}, so waves there travel too slowly; "
                                   "refine the grid to {} or more, or excite lower frequencies",
                                   cells, material, with_unit(frequency, "Hz"), least_cells_per_wavelength));
  }
}

// Twice the area over the perimeter: the width of a long strip, at any angle.
double polygon_width(const Polygon& polygon, const Vec3& spacing) {
  double twice_area = 0;
  double perimeter = 0;
  const auto [x0, y0] = polygon.vertices.front();
  for (std::size_t k = 0; k < polygon.vertices.size(); ++k) {
    const auto [ax, ay] = polygon.vertices[k];
    const auto [bx, by] = polygon.vertices[(k + 1) % polygon.vertices.size()];
    twice_area += ((ax - x0) * (by - y0) - (bx - x0) * (ay - y0)) / (spacing[0] * spacing[1]);
    perimeter += std::hypot((bx - ax) / spacing[0], (by - ay) / spacing[1]);
  }
  const bool is_strip = perimeter > 12;
  return is_strip ? std::abs(twice_area) / perimeter : HUGE_VAL;
}

double thickness_in_cells(const Shape& shape, const Grid& grid) {
  const Region region = bounds(shape, grid.dimensions());
  const auto* polygon = std::get_if<Polygon>(&shape.form);
  double cells = polygon ? polygon_width(*polygon, grid.spacing) : HUGE_VAL;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    cells = std::min(cells, (region.max[axis] - region.min[axis]) / grid.spacing[axis]);
  }
  return cells;
}

void warn_of_shapes(const Problem& problem, std::vector<Finding>& findings) {
  WarningList outside(findings);
  WarningList thin(findings);
  for (std::size_t k = 0; k < problem.geometry.size(); ++k) {
    const Shape& shape = problem.geometry[k];
    const Material& material = problem.materials[shape.material];
    if (!reaches_grid(problem, shape)) {
      outside.add(fmt::format("geometry.{}", k),
                  fmt::format("this shape of {} misses the grid: it lies outside and has no effect; check its units "
                              "and grid.origin",
                              material.name));
    } else if (const double cells = thickness_in_cells(shape, problem.grid); cells < 1 - position_tolerance) {
      thin.add(fmt::format("geometry.{}", k),
               fmt::format("this shape of {} is thinner than a cell ({:.2g} of one), so {}; refine the grid",
                           material.name, cells,
                           material.is_pec || !problem.smoothing ? "it acts only where a sample falls in it"
                                                                 : "only its average is seen"));
    }
  }
}

// An electric current on a metal's surface still radiates if it points out of it, so both its ends are tried.
void warn_of_buried_sources(const Problem& problem, std::vector<Finding>& findings) {
  constexpr std::size_t most_tried = 20;  // each costs a pass over all shapes
  WarningList buried(findings);
  for (std::size_t k = 0; k < std::min(problem.sources.size(), most_tried); ++k) {
    const auto* current = std::get_if<CurrentSource>(&problem.sources[k].form);
    if (!current || is_magnetic(current->component)) continue;
    Region reach = current->region;
    Vec3 middle{};
    for (int axis = 0; axis < problem.grid.dimensions(); ++axis) {
      middle[axis] = (reach.min[axis] + reach.max[axis]) / 2;
      const double half_cell = problem.grid.shift(current->component, axis) * problem.grid.spacing[axis];
      reach.min[axis] -= half_cell;
      reach.max[axis] += half_cell;
    }
    const auto is_metal = [&](const Vec3& point) { return material_at(problem, point).is_pec; };
    if (!is_metal(middle) || !is_metal(reach.min) || !is_metal(reach.max)) continue;
    buried.add(fmt::format("sources.{}", k), "the source lies in or on pec, where it radiates nothing; move it out");
  }
}

void warn_of_waveforms(const Problem& problem, std::vector<Finding>& findings) {
  WarningList cut_off(findings);
  WarningList silent(findings);
  const double run_time = static_cast<double>(problem.steps) * problem.dt;
  for (std::size_t k = 0; k < problem.sources.size(); ++k) {
    const Waveform& waveform = problem.sources[k].waveform;
    const std::string key = fmt::format("sources.{}.waveform", k);
    if (const double level = cut_off_level(waveform); level > least_excitation) {
      cut_off.add(key + ".delay",
                  fmt::format("the pulse starts and ends with a jump of up to {:.2g} of its peak, which "
                              "excites all frequencies; use a longer delay",
                              level));
    }
    const auto* gaussian = std::get_if<GaussianPulse>(&waveform);
    if (gaussian && gaussian->frequency == 0 && std::abs(std::cos(gaussian->phase)) < 1e-9) {
      silent.add(key, "with this phase and no frequency the waveform is zero; give a frequency");
    }
    const auto* table = std::get_if<SampledWave>(&waveform);
    if (table && (table->times[table->times.size() > 2 ? 1 : 0] > run_time || table->times.back() < problem.dt)) {
      silent.add(key, fmt::format("the table runs from {} to {}, and the run lasts {}; check the unit of its times",
                                  with_unit(table->times.front(), "s"), with_unit(table->times.back(), "s"),
                                  with_unit(run_time, "s")));
    }
  }
}

// Sorted bands that do not overlap.
std::vector<Band> excited_bands(const Problem& problem) {
  const double blur = 0.5 / (static_cast<double>(problem.steps) * problem.dt);  // a finite run broadens a sine
  std::vector<Band> bands;
  for (const Source& source : problem.sources) {
    const Band band = main_band(source.waveform, least_excitation);
    bands.push_back(band.low < band.high ? band : Band{band.low - blur, band.high + blur});
  }
  std::ranges::sort(bands, {}, &Band::low);
  std::vector<Band> merged;
  for (const Band band : bands) {
    if (merged.empty() || band.low > merged.back().high) merged.push_back(band);
    merged.back().high = std::max(merged.back().high, band.high);
  }
  return merged;
}

void warn_of_unexcited_monitors(const Problem& problem, std::vector<Finding>& findings) {
  if (problem.sources.empty() || !problem.initial.empty()) return;
  const std::vector<Band> bands = excited_bands(problem);
  WarningList unexcited(findings);
  for (std::size_t k = 0; k < problem.monitors.size(); ++k) {
    const Monitor& monitor = problem.monitors[k];
    std::vector<Band> wanted;
    for (const double frequency : frequencies_of(monitor)) wanted.push_back({frequency, frequency});
    if (const auto* resonances = std::get_if<ResonanceMonitor>(&monitor.form)) wanted.push_back(resonances->band);
    const auto missed = std::ranges::find_if(wanted, [&](Band band) {
      const auto next = std::ranges::lower_bound(bands, band.low, {}, &Band::high);
      return next == bands.end() || next->low > band.high;
    });
    if (missed == wanted.end()) continue;
    unexcited.add(
        fmt::format("monitors.{}", k),
        fmt::format("the source does not excite the frequency {} of monitor {}, so its result there is noise; "
                    "stay between {} and {}, or use a shorter pulse",
                    with_unit(missed->low, "Hz"), monitor.name, with_unit(std::max(0.0, bands.front().low), "Hz"),
                    with_unit(bands.back().high, "Hz")));
  }
}

}  // namespace

std::vector<Finding> find_warnings(const Problem& problem) {
  std::vector<Finding> findings;
  if (problem.sources.empty() && problem.initial.empty()) {
    findings.push_back({false, "", "nothing excites the fields, so they stay zero; add sources or initial"});
  }
  if (used_materials(problem).empty()) {
    findings.push_back({false, "", "pec fills the whole grid, so the fields stay zero; check background and geometry"});
  }
  warn_of_coarse_grid(problem, findings);
  warn_of_shapes(problem, findings);
  warn_of_buried_sources(problem, findings);
  warn_of_waveforms(problem, findings);
  warn_of_unexcited_monitors(problem, findings);
  return findings;
}

}  // namespace fdtd
