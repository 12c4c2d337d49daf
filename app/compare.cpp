#include "io/hdf5/compare.hpp"

#include <cmath>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "io/files/file_names.hpp"
#include "io/hdf5/results.hpp"
#include "io/report/format.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

std::filesystem::path results_in(const std::filesystem::path& folder) {
  const std::filesystem::path file = std::filesystem::is_regular_file(folder) ? folder : folder / file_names::results;
  if (!std::filesystem::exists(file)) {
    throw InputError(fmt::format("there is no {}; name the output folder of a run", file.string()));
  }
  if (const ResultsStatus status = read_results_status(file); !status.complete) {
    log_warning(fmt::format("the run in {} is not complete: it ends at step {}", folder.string(), status.steps));
  }
  return file;
}

std::string verdict(const DatasetComparison& dataset, double rtol) {
  if (!dataset.mismatch.empty()) return "DIFFERS: " + dataset.mismatch;
  if (dataset.difference == 0) return "equal";
  return fmt::format("{} by {:.3g} of its largest value", dataset.within(rtol) ? "close, off" : "DIFFERS",
                     dataset.difference);
}

}  // namespace

int compare_command(const CompareOptions& options) {
  if (!std::isfinite(options.rtol) || options.rtol < 0) {
    throw InputError(fmt::format("--rtol {}: give 0 or a positive number, such as 1e-5", options.rtol));
  }
  const std::filesystem::path first = results_in(options.first);
  Table table;
  int differing = 0;
  for (const DatasetComparison& dataset : compare_files(first, results_in(options.second))) {
    table.push_back({dataset.path, verdict(dataset, options.rtol)});
    differing += dataset.within(options.rtol) ? 0 : 1;
  }
  print_result(table_text(table));
  print_result(differing > 0
                   ? fmt::format("{} of {} datasets differ (rtol {:g})\n", differing, table.size(), options.rtol)
                   : fmt::format("all {} datasets agree (rtol {:g})\n", table.size(), options.rtol));
  return differing > 0 ? 1 : 0;
}

}  // namespace fdtd
