#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/execute.hpp"
#include "app/signals.hpp"
#include "io/config/config.hpp"

namespace fdtd {

int run_command(const RunOptions& options) {
  const Stopwatch clock;
  set_quiet(options.quiet);
  const Job job = read_config(options.config, options.flags.overrides());
  for (const std::string& warning : job.warnings) log_warning(warning);

  IfPresent if_present = options.overwrite ? IfPresent::overwrite : IfPresent::refuse;
  if (options.resume) if_present = IfPresent::resume;
  const Report report = execute(job, if_present, !options.quiet, clock);

  for (const std::string& warning : report.summary.warnings) log_warning(warning);
  if (report.summary.ending == Ending::interrupted) {
    log_warning(fmt::format("interrupted at step {} of {}, with a checkpoint; to go on, run again with --resume",
                            report.summary.last_step, job.problem.steps));
  }
  print_result(options.quiet ? fmt::format("results  {}\n", job.output.directory.string())
                             : report_text(report, job.output.directory));
  return interrupted_status();
}

}  // namespace fdtd
