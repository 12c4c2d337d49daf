#pragma once

#include <vector>

#include "solver/model/findings.hpp"
#include "solver/model/problem.hpp"

namespace fdtd::warnings {

/// Whether a material may be a metal, which only smoothing keeps closed where it is thin.
inline bool is_unsmoothed_conductor(const Problem& problem, const Material& material) {
  return !(problem.smoothing && material.smoothing) && (material.conductivity > 0 || !material.poles.empty());
}

void warn_of_thin_shapes(const Problem& problem, std::vector<Finding>& findings);
void warn_of_leaking_shells(const Problem& problem, std::vector<Finding>& findings);
void warn_of_closed_gaps(const Problem& problem, std::vector<Finding>& findings);
void warn_of_shapes_cut_by_seams(const Problem& problem, std::vector<Finding>& findings);
void warn_of_plasmons_in_cpml(const Problem& problem, std::vector<Finding>& findings);
void warn_of_buried_sources(const Problem& problem, std::vector<Finding>& findings);
void warn_of_waveforms(const Problem& problem, std::vector<Finding>& findings);
void warn_of_unexcited_monitors(const Problem& problem, std::vector<Finding>& findings);

}  // namespace fdtd::warnings
