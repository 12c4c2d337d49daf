#include "app/run_length.hpp"

#include "io/config/limits.hpp"
#include "io/config/stored_config.hpp"

namespace fdtd {

Length compare_length(const Job& job, const ResultsStatus& finished) {
  const config::StoredLength asked = config::stored_length(finished.config);
  const std::optional<double>& share = job.problem.until_decayed;
  const bool may_decay_sooner = share && (!asked.until_decayed || *share > *asked.until_decayed);
  if (job.problem.steps < finished.steps || may_decay_sooner) return Length::maybe_shorter;
  const bool decays_alike = finished.steps < asked.steps && share == asked.until_decayed;
  return job.problem.steps == finished.steps || decays_alike ? Length::same : Length::longer;
}

bool is_open_ended(const Problem& problem) { return problem.until_decayed && problem.steps == limits::steps_to_decay; }

}  // namespace fdtd
