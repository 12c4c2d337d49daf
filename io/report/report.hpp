#pragma once

#include <filesystem>
#include <string>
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

}  // namespace fdtd
