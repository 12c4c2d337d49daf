#include "io/report/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/report/format.hpp"

namespace fdtd {
namespace {

std::string ratio_text(double ratio) {
  return ratio < 100 ? fmt::format("{:.3g}x", ratio) : fmt::format("{:.0f}x", ratio);
}

std::string speedup_table(const Report& report) {
  Table table{{"other kernel", "time a step", "speedup of this run", "steps timed"}};
  for (const KernelTiming& other : report.others) {
    if (other.refusal.empty()) {
      table.push_back({other.kernel, duration_text(other.seconds_per_step()), ratio_text(report.speedup_over(other)),
                       std::to_string(other.steps)});
    } else {
      table.push_back({other.kernel, "not timed: " + other.refusal});
    }
  }
  return table_text(table) + "\n";
}

std::string steps_text(const Report& report) {
  const RunSummary& summary = report.summary;
  std::string text = std::to_string(report.steps());
  if (summary.first_step > 0) text += fmt::format(", from step {} to step {}", summary.first_step, summary.last_step);
  if (summary.ending == Ending::decayed) text += ", until the fields had decayed";
  if (summary.ending == Ending::interrupted) text += ", until interrupted";
  return text;
}

}  // namespace

double Report::cells_per_second() const {
  if (steps() == 0) return 0;
  return static_cast<double>(grid.cells.product()) * static_cast<double>(steps()) / summary.stepping_seconds;
}

double Report::halo_bytes_per_step() const {
  return static_cast<double>(halos.bytes_sent) / static_cast<double>(std::max<Step>(steps(), 1));
}

double Report::speedup_over(const KernelTiming& other) const {
  return other.seconds_per_step() * static_cast<double>(steps()) / summary.stepping_seconds;
}

std::string kernel_text(const KernelChoice& choice, Precision precision, int ranks) {
  return fmt::format("{} in {} on {}{}", choice.kernel.full_name(), name_of(precision), choice.device,
                     ranks > 1 ? fmt::format(", with {} ranks", ranks) : "");
}

std::string report_text(const Report& report, const std::filesystem::path& folder) {
  const StepTimes& step = report.step_times;
  Table summary{
      {"kernel", kernel_text(report.choice, report.precision, report.ranks)},
      {"cells", cells_text(report.grid.cells, report.grid.dimensions())},
      {"steps", steps_text(report)},
      {"time a step", fmt::format("min {}, median {}, max {}", duration_text(step.min), duration_text(step.median),
                                  duration_text(step.max))},
      {"rate", with_prefix(report.cells_per_second(), "cell/s")},
      {"time", fmt::format("{} (setup {}, stepping {}, output {})", duration_text(report.total_seconds),
                           duration_text(report.setup_seconds), duration_text(report.summary.stepping_seconds),
                           duration_text(report.output_seconds))}};
  if (report.ranks > 1) {
    summary.push_back({"halos", fmt::format("up to {} of a rank's stepping spent waiting, and {} sent a step",
                                            duration_text(report.halos.wait_seconds),
                                            with_prefix(report.halo_bytes_per_step(), "B"))});
  }
  summary.push_back({"results", folder.string()});
  return (report.others.empty() ? "" : speedup_table(report)) + table_text(summary);
}

std::optional<double> BenchCase::speedup(const KernelTiming& timing, std::string_view baseline) const {
  const auto base = std::ranges::find(timings, baseline, &KernelTiming::kernel);
  if (base == timings.end() || !base->refusal.empty()) return std::nullopt;
  return base->seconds_per_step() / timing.seconds_per_step();
}

std::string bench_text(const BenchCase& bench) {
  Table table{{"kernel", "seconds", "time a step", "rate"}};
  for (const std::string_view baseline : bench_baselines) table.front().push_back(fmt::format("over {}", baseline));
  for (const KernelTiming& timing : bench.timings) {
    auto& row = table.emplace_back(1, timing.kernel);
    if (!timing.refusal.empty()) {
      row.push_back("not timed: " + timing.refusal);
      continue;
    }
    row.push_back(fmt::format("{:.4g}", bench.seconds(timing)));
    row.push_back(duration_text(timing.seconds_per_step()));
    row.push_back(with_prefix(bench.cells_per_second(timing), "cell/s"));
    for (const std::string_view baseline : bench_baselines) {
      const std::optional<double> speedup = bench.speedup(timing, baseline);
      row.push_back(speedup ? ratio_text(*speedup) : "-");
    }
    if (timing.steps < bench.steps) row.push_back(fmt::format("(scaled up from {} timed steps)", timing.steps));
  }
  return fmt::format("{}: {}, {} cells, {} steps, {}\n{}\n", bench.name, name_of(bench.grid.model),
                     cells_text(bench.grid.cells, bench.grid.dimensions()), bench.steps, name_of(bench.precision),
                     table_text(table));
}

}  // namespace fdtd
