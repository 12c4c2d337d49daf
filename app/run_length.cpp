#include "app/run_length.hpp"

#include "io/config/limits.hpp"
#include "io/config/stored_config.hpp"
#include "io/files/file_names.hpp"

namespace fdtd {

Length compare_length(const Job& job, const ResultsStatus& finished) {
  const config::StoredLength asked = config::stored_length(finished.config);
  const std::optional<double>& share = job.problem.until_decayed;
  const bool may_decay_sooner = share && (!asked.until_decayed || *share > *asked.until_decayed);
  if (job.problem.steps < finished.steps || may_decay_sooner) return Length::maybe_shorter;
  const bool decays_alike = finished.steps < asked.steps && share == asked.until_decayed;
  return job.problem.steps == finished.steps || decays_alike ? Length::same : Length::longer;
}

bool is_finished(const Job& job) {
  const std::filesystem::path file = job.output.directory / file_names::results;
  if (!std::filesystem::exists(file)) return false;
  const ResultsStatus results = read_results_status(file);
  return results.complete && compare_length(job, results) == Length::same;
}

bool is_open_ended(const Problem& problem) { return problem.until_decayed && problem.steps == limits::steps_to_decay; }

}  // namespace fdtd
