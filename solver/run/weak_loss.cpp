#include "solver/run/weak_loss.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include "solver/model/scene.hpp"

namespace fdtd {
namespace {

// A factor just below 1 is a multiple of this in float32, and so, within a factor of 2, is what a step takes of a
// field.
constexpr double float_grain = std::numeric_limits<float>::epsilon() / 2;
constexpr double tolerable_error = 0.01;

// Of the field by conduction, or of a pole's own motion, whichever is more.
double loss_a_step(const Material& material, double epsilon, double dt) {
  double rate = material.conductivity / (vacuum_permittivity * epsilon);
  for (const Pole& pole : material.poles) {
    rate = std::max(rate, pole.type == PoleType::debye ? 1 / pole.tau : 2 * std::numbers::pi * pole.damping);
  }
  return rate * dt;
}

double rounded_away(double rate) { return std::min(rate, float_grain / 2); }

}  // namespace

std::optional<WeakLoss> find_weak_loss(const Job& job) {
  if (job.run.precision != Precision::float32) return std::nullopt;
  std::optional<WeakLoss> most;
  for (const UsedMaterial& used : used_materials(job.problem)) {
    const Material& material = job.problem.materials[used.material];
    const double rate = loss_a_step(material, used.greatest_epsilon, job.problem.dt);
    if (rounded_away(rate) > tolerable_error * rate && (!most || rate > most->rate)) most = {material.name, rate};
  }
  return most;
}

bool WeakLoss::spoils_resonances(std::span<const Dataset> table, double dt) const {
  const auto column = [&](const char* name) -> const std::vector<double>& {
    return std::get<std::vector<double>>(std::ranges::find(table, name, &Dataset::name)->values);
  };
  for (std::size_t mode = 0; mode < column("q").size(); ++mode) {
    const double measured_rate = 2 * std::numbers::pi * column("frequency")[mode] * dt / column("q")[mode];
    if (rounded_away(rate) > tolerable_error * measured_rate) return true;
  }
  return false;
}

bool WeakLoss::adds_up_in(Step steps) const {
  return rounded_away(rate) * static_cast<double>(steps) > tolerable_error;
}

std::string WeakLoss::warning(std::string_view consequence) const {
  return fmt::format(
      "the material '{}' loses only {:.2g} of its energy a step, which float32 cannot resolve, so {}; use "
      "--precision float64",
      material, rate, consequence);
}

}  // namespace fdtd
