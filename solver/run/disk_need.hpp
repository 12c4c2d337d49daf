#pragma once

#include "solver/model/job.hpp"

namespace fdtd {

/// About the most bytes that a job's output takes: with every step taken, and nothing compressed.
double disk_need(const Job& job);

}  // namespace fdtd
