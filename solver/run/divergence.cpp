#include "solver/run/divergence.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/mesh/mesher.hpp"
#include "solver/run/event_schedule.hpp"
#include "solver/run/stopwatch.hpp"

namespace fdtd {
namespace {

bool lies_in_cpml(const Grid& grid, Index3 at) {
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const auto& [lower, upper] = grid.walls[axis];
    if (lower.type == WallType::cpml && at[axis] < lower.cells) return true;
    if (upper.type == WallType::cpml && at[axis] >= grid.cells[axis] - upper.cells) return true;
  }
  return false;
}

double largest_amplitude(const Problem& problem) {
  double largest = 0;
  for (const Source& source : problem.sources) largest = std::max(largest, std::abs(source.amplitude));
  for (const InitialField& field : problem.initial) largest = std::max(largest, std::abs(field.amplitude));
  return largest;
}

std::string likely_cause(const Divergence& divergence, const Job& job) {
  const Problem& problem = job.problem;
  const std::string overflow =
      fmt::format("too large for {}: lower its amplitude{}", name_of(job.run.precision),
                  job.run.precision == Precision::float32 ? " or use --precision float64" : "");
  const bool driven = !problem.sources.empty() && !EventSchedule(job).sources_are_over(divergence.good);
  if (divergence.bad == 0) return "an initial field is " + overflow;
  if (largest_amplitude(problem) > 1e20) return "a source or an initial field is " + overflow;

  const std::string otherwise = driven ? "; or else a source is " + overflow : "";
  std::vector<MediumRun> runs;
  Mesher(problem).row(divergence.place.component, divergence.place.at, 1, runs);
  if (const auto& shares = runs.front().medium.dispersive; !shares.empty()) {
    return fmt::format("the poles of the material '{}' are unstable there: lower time.courant, or add damping{}",
                       problem.materials[shares.front().material].name, otherwise);
  }
  if (lies_in_cpml(problem.grid, divergence.place.at)) {
    return "the CPML is unstable there: thicken it, or move it away from the structure" + otherwise;
  }
  return "the time step is too long for the medium there: lower time.courant" + otherwise;
}

}  // namespace

Divergence narrow(Divergence known, double replay_seconds,
                  const std::function<std::unique_ptr<Stepper>()>& make_stepper) {
  constexpr double budget_seconds = 5;
  constexpr Step looks_per_replay = 64;
  const Stopwatch spent;
  while (known.bad - known.good > 1 && spent.seconds() + replay_seconds < budget_seconds) {
    const std::unique_ptr<Stepper> stepper = make_stepper();
    stepper->start();
    const Step stride = ceil_div(known.bad - known.good, looks_per_replay);
    for (Step step = 0; step < known.bad;) {
      const Step count =
          std::min<Step>(step < known.good ? known.good - step : std::min(stride, known.bad - step), 4096);
      stepper->advance(step, count);
      stepper->take_traces();
      step += count;
      if (step <= known.good || step == known.bad) continue;
      if (const auto place = stepper->find_non_finite()) {
        known.bad = step;
        known.place = *place;
      } else {
        known.good = step;
      }
    }
  }
  return known;
}

std::string describe(const Divergence& divergence, const Job& job) {
  const Grid& grid = job.problem.grid;
  const auto& [component, at] = divergence.place;
  std::vector<int> indices;
  std::vector<double> position;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    indices.push_back(at[axis]);
    position.push_back(grid.coordinate(component, axis, at[axis]));
  }
  const std::string when = divergence.bad - divergence.good == 1
                               ? fmt::format("at step {}", divergence.bad)
                               : fmt::format("between step {} and step {}", divergence.good, divergence.bad);
  return fmt::format("the run diverged {}: {} is not finite at ({:g}) m, cell ({}). Likely cause: {}", when,
                     name_of(component), fmt::join(position, ", "), fmt::join(indices, ", "),
                     likely_cause(divergence, job));
}

}  // namespace fdtd
