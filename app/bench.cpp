#include <algorithm>
#include <cerrno>
#include <fstream>

#include <fmt/format.h>

#include "app/block_shapes.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "io/config/config.hpp"
#include "io/files/disk.hpp"
#include "io/report/speedups.hpp"
#include "solver/core/errors.hpp"
#include "solver/model/symmetry.hpp"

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

// Why a kernel is not timed; empty if it is.
std::string why_left_out(const Kernel& kernel, const RunSettings& wanted) {
  if (wanted.backend != "auto" && wanted.backend != kernel.backend) {
    return fmt::format("--backend {} leaves out {}", wanted.backend, kernel.full_name());
  }
  if (wanted.kernel != "auto" && wanted.kernel != kernel.name) {
    return fmt::format("--kernel {} leaves out {}", wanted.kernel, kernel.full_name());
  }
  return why_unavailable(kernel);
}

// Those without a shape of block come once, and the others once for each of `blocks`, shape by shape.
std::vector<Kernel> kernels_to_time(const RunSettings& wanted, const std::vector<BlockShape>& blocks) {
  std::vector<Kernel> kernels = available_kernels();
  std::erase_if(kernels, [&](const Kernel& kernel) { return !why_left_out(kernel, wanted).empty(); });
  if (blocks.empty()) return kernels;

  const auto has_block = [](const Kernel& kernel) { return kernel.block.has_value(); };
  std::vector<Kernel> shaped;
  for (const BlockShape block : blocks) {
    for (const Kernel& kernel : kernels) {
      if (has_block(kernel)) shaped.push_back(kernel.with_block(block));
    }
  }
  if (shaped.empty()) {
    throw InputError(fmt::format(
        "--block is for cuda/global, cuda/shared and cuda/texture, and none of them is timed ({}); leave it out",
        why_left_out(kernel_named("cuda/global"), wanted)));
  }
  const auto place = std::ranges::find_if(kernels, has_block) - kernels.begin();
  std::erase_if(kernels, has_block);
  kernels.insert(kernels.begin() + place, shaped.begin(), shaped.end());
  return kernels;
}

BenchCase time_kernels(const std::string& name, const Job& job, const BenchOptions& options,
                       const std::vector<BlockShape>& blocks) {
  const Problem& problem = job.problem;
  RunSettings wanted = job.run;  // only the flags narrow the choice: the kernel that a config names is for its runs
  if (options.flags.backend.empty()) wanted.backend = "auto";
  if (options.flags.kernel.empty()) wanted.kernel = "auto";
  LocalExecutor executor(job);
  executor.choose_kernel(wanted);  // throws if none can run

  BenchCase bench{name, kept_grid(problem), job.run.precision, problem.steps};
  for (const Kernel& kernel : kernels_to_time(wanted, blocks)) {
    bench.timings.push_back(time_kernel(job, executor, kernel, options.seconds));
  }
  for (const std::string_view baseline : bench_baselines) {
    bench.why_absent[baseline] = why_left_out(kernel_named(std::string(baseline)), wanted);
  }
  return bench;
}

void require_free_for_bench(const std::filesystem::path& file) {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return;
  std::string start = read_start(file, 256);
  std::erase_if(start, [](char c) { return c == ' ' || c == '\n'; });
  const bool is_result =
      start.starts_with(R"({"fdtd_version":)") && start.find(R"(","results":[)") != std::string::npos;
  if (start.empty() || is_result) return;
  throw InputError(fmt::format(
      "--json {}: this file is not an earlier result of fdtd bench, so it is not replaced; give another name",
      file.string()));
}

}  // namespace

int bench_command(const BenchOptions& options) {
  if (!(options.seconds > 0)) throw InputError(fmt::format("--seconds {}: give a positive time", options.seconds));
  const std::vector<BlockShape> blocks = parse_block_shapes(options.blocks);
  const auto jobs = bench_jobs(options);
  if (!options.json.empty()) {
    require_free_for_bench(options.json);
    append_text(options.json, "");  // to fail before the wait
  }

  std::vector<BenchCase> cases;
  for (const auto& [name, job] : jobs) {
    cases.push_back(time_kernels(name, job, options, blocks));
    print_result(bench_text(cases.back()));
  }
  if (!options.json.empty() && !(std::ofstream(options.json) << bench_json(cases) << std::flush)) {
    fail_to_write(options.json, errno);
  }
  return 0;
}

}  // namespace fdtd
