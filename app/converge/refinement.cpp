#include "app/converge/refinement.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/run_length.hpp"
#include "io/config/config.hpp"
#include "io/config/stored_config.hpp"
#include "io/config/text/quantity.hpp"
#include "solver/model/findings.hpp"
#include "solver/model/grading/axis_mesher.hpp"
#include "solver/model/stability.hpp"

namespace fdtd {
namespace {

using config::exact_text;

std::int64_t refined_count(int cells, double factor, const std::string& what) {
  const double count = cells * factor;
  if (std::abs(count - std::round(count)) > 1e-3 || std::round(count) < 1) {
    throw InputError(fmt::format("the {} cells {} would become {:g}; choose --factors that leave a whole number", cells,
                                 what, count));
  }
  return std::llround(count);
}

std::string subdivided_grid(const Grid& grid, double factor) {
  std::vector<std::string> cells;
  std::vector<std::string> spacings;
  std::vector<std::string> origin;
  std::vector<std::string> nodes;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const std::int64_t count = refined_count(grid.cells[axis], factor, fmt::format("along {}", "xyz"[axis]));
    const auto position = [&](std::int64_t node) {
      return static_cast<double>(node * grid.cells[axis]) / static_cast<double>(count);
    };
    cells.push_back(std::to_string(count));
    spacings.push_back(exact_text(grid.distance(axis, 0, position(1))));
    origin.push_back(exact_text(grid.lower(axis)));
    if (!grid.is_graded()) continue;
    if (count > grading::most_graded_cells) {
      throw InputError(fmt::format("a graded axis would have {} cells, and the limit is {}; use smaller --factors",
                                   count, grading::most_graded_cells));
    }
    std::vector<std::string> along;
    for (std::int64_t node = 0; node <= count; ++node)
      along.push_back(exact_text(grid.coordinate_at(axis, position(node))));
    nodes.push_back(fmt::format("{}: [{}]", "xyz"[axis], fmt::join(along, ", ")));
  }
  if (grid.is_graded()) return fmt::format("grid={{nodes: {{{}}}}}", fmt::join(nodes, ", "));
  return fmt::format("grid={{cells: [{}], spacing: [{}], origin: [{}]}}", fmt::join(cells, ", "),
                     fmt::join(spacings, ", "), fmt::join(origin, ", "));
}

// A root of the growth keeps the length over which cells change their size.
void refine_mesh_rules(const Job& job, double factor, std::vector<std::string>& overrides) {
  for (const auto& [key, numbers] : config::stored_mesh_rules(job.identity)) {
    std::vector<std::string> texts;
    for (const double number : numbers) {
      const double growth = std::clamp(std::pow(number, 1 / factor), 1.01, 4.0);
      texts.push_back(exact_text(key == "grid.growth"       ? growth
                                 : key.ends_with("spacing") ? number / factor
                                                            : number * factor));
    }
    overrides.push_back(key + '=' + (texts.size() == 1 ? texts[0] : fmt::format("[{}]", fmt::join(texts, ", "))));
  }
}

void refine_layers(const Grid& grid, const StudyRun& run, std::vector<std::string>& overrides) {
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    for (const int side : {0, 1}) {
      const Wall& wall = grid.walls[axis][side];
      if (!wall.has_layer()) continue;
      const std::string face = wall_name(axis, side);
      const std::int64_t cells = run.meshes_anew ? std::llround(wall.cells * run.factor)
                                                 : refined_count(wall.cells, run.factor, "of the layer at " + face);
      overrides.push_back(fmt::format("boundaries.{}={{type: {}, cells: {}}}", face,
                                      wall.type == WallType::cpml ? "cpml" : "absorber", cells));
    }
  }
}

// The energy may swing faster than it is sampled. So a run samples it at the job's own times, or else at every step.
void refine_energy_samples(const Problem& problem, const StudyRun& run, std::vector<std::string>& overrides) {
  for (std::size_t k = 0; k < problem.monitors.size(); ++k) {
    const auto* energy = std::get_if<EnergyMonitor>(&problem.monitors[k].form);
    if (energy == nullptr || energy->every == 1) continue;
    const double every = static_cast<double>(energy->every) * run.factor;
    const bool keeps_times = !run.meshes_anew && every == std::round(every);
    overrides.push_back(fmt::format("monitors.{}.every={:.0f}", k, keeps_times ? every : 1));
  }
}

// A run can subtract only the fields of one on its own grid, which another study has at the same factor.
void refine_subtractions(const Job& job, double factor, std::vector<std::string>& overrides) {
  const std::vector<std::string> subtracted = config::stored_subtractions(job.resolved_config);
  for (std::size_t k = 0; k < subtracted.size(); ++k) {
    if (subtracted[k].empty()) continue;
    std::filesystem::path run = subtracted[k];
    if (run.extension() == ".h5") run = run.parent_path();
    if (run.filename() != folder_of_factor(1)) {
      throw InputError(
          fmt::format("monitors.{}.subtract names a run on one grid only; run fdtd converge on that run's config too, "
                      "with the same "
                      "factors, and name the folder {} of that study",
                      k, folder_of_factor(1)));
    }
    overrides.push_back(
        text_override(fmt::format("monitors.{}.subtract", k), (run.parent_path() / folder_of_factor(factor)).string()));
  }
}

}  // namespace

std::string folder_of_factor(double factor) { return fmt::format("factor_{:g}", factor); }

bool needs_new_meshes(const Job& job, const std::vector<double>& factors) {
  const auto is_whole = [](double factor) { return factor == std::round(factor); };
  return !std::ranges::all_of(factors, is_whole) && !config::stored_mesh_rules(job.identity).empty();
}

std::vector<std::string> refining_overrides(const Job& job, const StudyRun& run) {
  const Problem& problem = job.problem;
  const auto [factor, meshes_anew, duration] = run;
  std::vector<std::string> overrides{"output.snapshots=null"};
  if (duration > 0) {
    overrides.insert(overrides.end(), {"time.until_decayed=null", "time.duration=" + exact_text(duration)});
  } else if (!is_open_ended(problem)) {
    overrides.push_back("time.duration=" + exact_text(static_cast<double>(problem.steps) * problem.dt));
  }
  if (factor == 1) return overrides;
  if (meshes_anew) {
    overrides.push_back("time.courant=" + exact_text(std::min(problem.dt / stability_limit(problem).dt, 1.0)));
    refine_mesh_rules(job, factor, overrides);
  } else {
    overrides.push_back("time.dt=" + exact_text(problem.dt / factor));
    overrides.push_back(subdivided_grid(problem.grid, factor));
  }
  refine_layers(problem.grid, run, overrides);
  refine_energy_samples(problem, run, overrides);
  refine_subtractions(job, factor, overrides);
  return overrides;
}

}  // namespace fdtd
