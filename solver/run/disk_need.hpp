#pragma once

#include <span>

#include "solver/model/job.hpp"
#include "solver/sampling/monitors/taps.hpp"

namespace fdtd {

/// About the most bytes that a job's output takes: with every step taken, and nothing compressed.
double disk_need(const Job& job, std::span<const Tap> taps);

}  // namespace fdtd
