#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/execute.hpp"
#include "app/failure.hpp"
#include "app/output_folder.hpp"
#include "app/run_length.hpp"
#include "app/signals.hpp"
#include "app/sweep_points.hpp"
#include "io/config/config.hpp"
#include "io/files/disk.hpp"
#include "io/hdf5/results.hpp"
#include "io/report/format.hpp"
#include "io/report/progress.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

std::string name_of_point(std::size_t point) { return fmt::format("point_{:03}", point); }

/// The points of the sweep that last used the folder. Any other folder in it is the user's, whatever its name.
std::size_t count_listed_points(const OutputFolder& folder) {
  if (!folder.has(file_names::sweep)) return 0;
  std::ifstream table(folder.path() / file_names::sweep);
  if (!table) fail_to_read(folder.path() / file_names::sweep, errno);
  std::size_t count = 0;
  for (std::string row; std::getline(table, row);) count += row.starts_with(name_of_point(count) + ',') ? 1 : 0;
  return count;
}

class Sweep {
 public:
  explicit Sweep(const SweepOptions& options)
      : options_(options.run),
        points_(options.vary, options.together),
        folder_(find_directory()),
        outcomes_(points_.size()),
        bar_("point", 0, static_cast<std::int64_t>(points_.size())) {}

  int run() {
    prepare_folder();
    Ration tables(0);
    for (std::size_t point = 0; point < points_.size() && interrupted_status() == 0; ++point) {
      if (tables.is_due()) tables.spend([&] { write_table(); });
      if (!options_.quiet) bar_.show(static_cast<std::int64_t>(point));
      try_point(point);
    }
    const DeferredInterrupts deferred;
    bar_.erase();
    write_table();

    print_summary();
    if (interrupted_status() != 0) return interrupted_status();
    return count("failed") > 0 ? 1 : 0;
  }

 private:
  struct Outcome {
    std::string_view status = "pending";
    std::string seconds;
    std::string message;
  };

  std::ptrdiff_t count(std::string_view status) const {
    return std::ranges::count(outcomes_, status, &Outcome::status);
  }

  void print_summary() const {
    Table summary;
    for (const std::string& kernel : kernels_) summary.push_back({"kernel", kernel});
    summary.push_back({"points", fmt::format("{} done ({} of them skipped, as already finished), {} failed, {} pending",
                                             count("done"), skipped_, count("failed"), count("pending"))});
    summary.push_back({"results", folder_.path().string()});
    if (!options_.quiet || options_.flags.out.empty()) print_result(table_text(summary));
  }

  Job read_point(std::size_t point, const std::string& out) const {
    ConfigFlags flags = options_.flags;
    flags.out = out;
    std::vector<std::string> overrides = flags.overrides();
    for (std::string& change : points_.overrides(point)) overrides.push_back(std::move(change));
    return read_config(options_.config, overrides);
  }

  // From the first point that is valid. If none is, the fault lies with the command.
  std::filesystem::path find_directory() const {
    std::string first_fault;
    for (std::size_t point = 0; point < points_.size(); ++point) {
      try {
        const Job job = read_point(point, options_.flags.out);
        LocalExecutor executor(job);
        choose_kernel_for(job, executor);
        return job.output.directory;
      } catch (const InputError& error) {
        if (point == 0) first_fault = error.what();
      }
    }
    throw InputError(first_fault);
  }

  void prepare_folder() {
    folder_.require_free_for_sweep();
    if (!options_.overwrite && folder_.has_own(file_names::results)) {
      throw InputError(
          fmt::format("{} holds the results of a single run. Add --overwrite to replace them, or --out DIR "
                      "to write elsewhere",
                      folder_.path().string()));
    }
    folder_.claim();
    if (options_.overwrite) return start_afresh();
    for (std::size_t point = 0; point < points_.size(); ++point) {
      require_no_other_problem(point);
      require_no_link_to_unfinished(point);
    }
    folder_.clear_drafts();
  }

  void start_afresh() const {
    const auto folder_of = [&](std::size_t point) { return folder_.path() / name_of_point(point); };
    for (std::size_t point = 0; point < points_.size(); ++point) {
      OutputFolder::require_no_link_to_results(folder_of(point));
    }
    const std::size_t count = std::max(points_.size(), count_listed_points(folder_));
    for (std::size_t point = 0; point < count; ++point) OutputFolder::remove(folder_of(point));
    folder_.clear();
  }

  void require_no_other_problem(std::size_t point) const {
    const std::filesystem::path out = folder_.path() / name_of_point(point);
    if (!std::filesystem::exists(out / file_names::results)) return;
    std::vector<std::string> changes;
    try {
      changes = identity_differences(read_results_status(out / file_names::results).identity,
                                     read_point(point, out).identity);
    } catch (const InputError&) {
      return;  // the point fails when its turn comes
    }
    if (changes.empty()) return;
    throw InputError(
        fmt::format("{} holds a different problem: {}. Add --overwrite to start the sweep afresh, or --out DIR "
                    "to write elsewhere",
                    out.string(), changes.front()));
  }

  void require_no_link_to_unfinished(std::size_t point) const {
    const std::filesystem::path out = folder_.path() / name_of_point(point);
    if (!std::filesystem::is_symlink(out)) return;
    try {
      if (is_finished(read_point(point, out))) return;
    } catch (const InputError&) {
      return;  // the point fails when its turn comes
    }
    OutputFolder::require_no_link_to_results(out);
  }

  void try_point(std::size_t point) {
    Outcome& outcome = outcomes_[point];
    try {
      const Stopwatch clock;
      const Job job = read_point(point, (folder_.path() / name_of_point(point)).string());
      if (!options_.overwrite && is_finished(job)) {
        outcome.status = "done";
        ++skipped_;
        return;
      }
      warn_once(point, job.warnings);
      const auto has = [&](std::string_view name) { return std::filesystem::exists(job.output.directory / name); };
      const bool resumes = !options_.overwrite && (has(file_names::results) || has(file_names::checkpoint));
      LocalExecutor executor(job);
      const auto report = execute(job, executor, resumes ? IfPresent::resume : IfPresent::overwrite, false, clock);
      if (!report) {
        outcome.status = "done";
        return;
      }
      kernels_.insert(kernel_text(report->choice, report->precision));
      warn_once(point, report->summary.warnings);
      if (report->summary.ending != Ending::interrupted)
        outcome = {"done", fmt::format("{:.4g}", report->total_seconds)};
    } catch (const std::exception& error) {
      outcome = {.status = "failed", .message = explain(error)};
      bar_.erase();
      log_error(
          fmt::format("{} ({}): {}", name_of_point(point), fmt::join(points_.overrides(point), ", "), outcome.message));
    }
  }

  void warn_once(std::size_t point, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (!warned_.insert(warning).second) continue;
      bar_.erase();
      log_warning(fmt::format("{}: {}", name_of_point(point), warning));
    }
  }

  void write_table() const {
    const auto line = [](const std::string& folder, std::vector<std::string> fields, const Outcome& outcome) {
      fields.insert(fields.begin(), folder);
      fields.insert(fields.end(), {std::string(outcome.status), outcome.seconds, outcome.message});
      return csv_line(fields);
    };
    std::string text = line("folder", points_.keys(), {"status", "seconds", "message"});
    for (std::size_t point = 0; point < points_.size(); ++point) {
      text += line(name_of_point(point), points_.values(point), outcomes_[point]);
    }
    write_text(folder_.path() / file_names::sweep, text);
  }

  const RunOptions& options_;
  SweepPoints points_;
  OutputFolder folder_;
  std::vector<Outcome> outcomes_;
  std::size_t skipped_ = 0;
  std::set<std::string> kernels_;
  std::set<std::string> warned_;
  ProgressBar bar_;
};

}  // namespace

int sweep_command(const SweepOptions& options) {
  set_quiet(true);  // no line for each point
  return Sweep(options).run();
}

}  // namespace fdtd
