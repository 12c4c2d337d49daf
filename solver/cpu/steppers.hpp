#pragma once

#include <memory>

#include "solver/plan/plan.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

std::unique_ptr<Stepper> make_cpu_reference(const std::shared_ptr<const Plan>& plan);

/// Uses as many threads as OpenMP offers the calling thread.
std::unique_ptr<Stepper> make_cpu_blocked(const std::shared_ptr<const Plan>& plan);

}  // namespace fdtd
