#include "io/report/speedups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/report/format.hpp"

namespace fdtd {
namespace {

std::string ratio_text(double ratio) {
  return ratio < 100 ? fmt::format("{:.3g}x", ratio) : fmt::format("{:.0f}x", ratio);
}

std::string label_of(const KernelTiming& timing) {
  return timing.block ? fmt::format("{} {}", timing.kernel, timing.block->name()) : timing.kernel;
}

std::string empty_column_note(const BenchCase& bench, std::string_view baseline) {
  const auto base = std::ranges::find(bench.timings, baseline, &KernelTiming::kernel);
  const std::string& reason = base == bench.timings.end() ? bench.why_absent.at(baseline) : base->refusal;
  return reason.empty() ? "" : fmt::format("'over {}' is empty: {}\n", baseline, reason);
}

}  // namespace

std::optional<double> BenchCase::speedup(const KernelTiming& timing, std::string_view baseline) const {
  const auto base = std::ranges::find_if(timings, [&](const KernelTiming& other) {
    return other.kernel == baseline && (!other.block || !timing.block || other.block == timing.block);
  });
  if (base == timings.end() || !base->refusal.empty()) return std::nullopt;
  return base->seconds_per_step() / timing.seconds_per_step();
}

std::string speedup_table(const BenchCase& bench, std::string_view own_kernel) {
  Table table{{"kernel", "seconds", "time a step", "rate"}};
  std::string notes;
  for (const std::string_view baseline : bench_baselines) {
    table.front().push_back(fmt::format("over {}", baseline));
    notes += empty_column_note(bench, baseline);
  }
  for (const KernelTiming& timing : bench.timings) {
    auto& row = table.emplace_back(1, label_of(timing));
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
    if (timing.kernel == own_kernel) row.emplace_back("(this run)");
    if (timing.steps < bench.steps) row.push_back(fmt::format("(scaled up from {} timed steps)", timing.steps));
  }
  return table_text(table) + notes + "\n";
}

std::string bench_text(const BenchCase& bench) {
  return fmt::format("{}: {}, {} cells, {} steps, {}\n{}", bench.name, name_of(bench.grid.model),
                     cells_text(bench.grid.cells, bench.grid.dimensions()), bench.steps, name_of(bench.precision),
                     speedup_table(bench));
}

}  // namespace fdtd
