#include <cerrno>
#include <fstream>

#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "io/config/config.hpp"
#include "io/files/disk.hpp"
#include "io/report/report.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

// The pulse is wide and off centre, so that no cell is zero.
constexpr std::string_view pulse_in_box = R"(
model: tmz
grid: {{cells: {}, size: 1 m}}
time: {{steps: 2000}}
initial: [{{component: Ez, shape: gaussian, center: [0.47 m, 0.52 m], width: 0.17 m}}]
)";

std::vector<std::pair<std::string, Job>> bench_jobs(const BenchOptions& options) {
  const std::vector<std::string> overrides = options.flags.overrides();
  std::vector<std::pair<std::string, Job>> jobs;
  for (const std::string& config : options.configs) jobs.emplace_back(config, read_config(config, overrides));
  if (!jobs.empty()) return jobs;
  for (const int size : options.sizes) {
    jobs.emplace_back("pulse in a box", parse_config(fmt::format(pulse_in_box, size), "--sizes", overrides));
  }
  return jobs;
}

bool is_wanted(const Kernel& kernel, const RunSettings& run) {
  return (run.backend == "auto" || run.backend == kernel.backend) &&
         (run.kernel == "auto" || run.kernel == kernel.name);
}

BenchCase time_kernels(const std::string& name, const Job& job, const BenchOptions& options) {
  const Problem& problem = job.problem;
  RunSettings wanted = job.run;  // only the flags narrow the choice: the kernel that a config names is for its runs
  if (options.flags.backend.empty()) wanted.backend = "auto";
  if (options.flags.kernel.empty()) wanted.kernel = "auto";
  choose_kernel(problem, wanted);  // throws if none can run

  LocalExecutor executor(job);
  BenchCase bench{name, problem.grid, job.run.precision, problem.steps};
  for (const Kernel& kernel : available_kernels(problem.grid.model)) {
    if (is_wanted(kernel, wanted)) bench.timings.push_back(time_kernel(job, executor, kernel, options.seconds));
  }
  return bench;
}

}  // namespace

int bench_command(const BenchOptions& options) {
  if (!(options.seconds > 0)) throw InputError(fmt::format("--seconds {}: give a positive time", options.seconds));
  const auto jobs = bench_jobs(options);
  if (!options.json.empty()) append_text(options.json, "");  // to fail before the wait

  std::vector<BenchCase> cases;
  for (const auto& [name, job] : jobs) {
    cases.push_back(time_kernels(name, job, options));
    print_result(bench_text(cases.back()));
  }
  if (!options.json.empty() && !(std::ofstream(options.json) << bench_json(cases) << std::flush)) {
    fail_to_write(options.json, errno);
  }
  return 0;
}

}  // namespace fdtd
