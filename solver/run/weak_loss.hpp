#pragma once

#include <optional>
#include <span>
#include <string>

#include "solver/core/dataset.hpp"
#include "solver/model/job.hpp"

namespace fdtd {

/// A material whose loss a step is so small that float32 rounds much of it away.
struct WeakLoss {
  std::string material;
  double rate = 0;  // the share of the energy that a step should take

  /// Whether that spoils the Q of one of a resonance monitor's modes.
  bool spoils_resonances(std::span<const Dataset> table, double dt) const;
  /// Whether it adds up to 1% of the energy in so many steps.
  bool adds_up_in(Step steps) const;
  std::string warning(std::string_view consequence) const;
};

/// Of the job's materials with such a loss, the one with the most.
std::optional<WeakLoss> find_weak_loss(const Job& job);

}  // namespace fdtd
