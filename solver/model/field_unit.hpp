#pragma once

#include <vector>

#include "solver/model/findings.hpp"
#include "solver/model/job.hpp"

namespace fdtd {

/// The size, within a few orders, that the strongest source or initial field gives the fields; 0 if there is none.
double expected_field_size(const Problem& problem);

/// The power of two that a kernel's fields are counted in, so that they stay clear of float32's underflow and overflow.
/// It is 1 for ordinary sizes, for float64, and for fields too large for float32, which end a run with an error.
double field_unit(const Problem& problem, Precision precision);

/// A warning if the snapshots, which are in SI units, cannot hold the fields in the run's precision.
std::vector<Finding> warn_of_snapshot_range(const Job& job);

}  // namespace fdtd
