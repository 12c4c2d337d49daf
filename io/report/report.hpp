#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/report/timings.hpp"
#include "solver/run/benchmark.hpp"
#include "solver/run/simulation.hpp"

namespace fdtd {

/// How one invocation of a run went. After a resume it covers the steps since then.
struct Report {
  KernelChoice choice;
  Precision precision = Precision::float32;
  Grid grid;
  int ranks = 1;
  RunSummary summary{};
  HaloCost halos{};
  StepTimes step_times{};
  double setup_seconds = 0;
  double output_seconds = 0;  // all that the loop did, or waited for, besides stepping
  double total_seconds = 0;
  std::vector<KernelTiming> others{};  // with --speedup

  Step steps() const { return summary.last_step - summary.first_step; }
  double cells_per_second() const;
  /// What the busiest rank sends to its neighbours.
  double halo_bytes_per_step() const;
  /// The other kernel's time a step over this run's.
  double speedup_over(const KernelTiming& other) const;
};

/// "cuda/blocked in float32 on NVIDIA H100"
std::string kernel_text(const KernelChoice& choice, Precision precision, int ranks = 1);

/// The text of report.json.
std::string report_json(const Report& report, const Job& job);

/// The summary for people, with the speedup table. Its last line names the folder.
std::string report_text(const Report& report, const std::filesystem::path& folder);

/// All kernels' times on one problem.
struct BenchCase {
  std::string name;
  Grid grid;
  Precision precision = Precision::float32;
  Step steps = 0;
  std::vector<KernelTiming> timings{};

  /// For all the steps, even if fewer were timed.
  double seconds(const KernelTiming& timing) const { return timing.seconds_per_step() * static_cast<double>(steps); }
  double cells_per_second(const KernelTiming& timing) const {
    return static_cast<double>(grid.cells.product()) / timing.seconds_per_step();
  }
  /// Nothing if the baseline kernel was not timed.
  std::optional<double> speedup(const KernelTiming& timing, std::string_view baseline) const;
};

inline constexpr std::array<std::string_view, 2> bench_baselines{"cpu/reference", "cuda/global"};

std::string bench_text(const BenchCase& bench);
std::string bench_json(const std::vector<BenchCase>& cases);

}  // namespace fdtd
