#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/run/benchmark.hpp"

// Kernels side by side, for `bench` and `run --speedup`. A speedup *over* a kernel is that kernel's time over one's
// own.
namespace fdtd {

inline constexpr std::array<std::string_view, 2> bench_baselines{"cpu/reference", "cuda/global"};

/// All kernels' times on one problem.
struct BenchCase {
  std::string name;
  Grid grid;
  Precision precision = Precision::float32;
  Step steps = 0;
  std::vector<KernelTiming> timings{};
  std::map<std::string_view, std::string> why_absent{};  // for each baseline that has no timing

  /// For all the steps, even if fewer were timed.
  double seconds(const KernelTiming& timing) const { return timing.seconds_per_step() * static_cast<double>(steps); }
  double cells_per_second(const KernelTiming& timing) const {
    return static_cast<double>(grid.cells.product()) / timing.seconds_per_step();
  }
  /// Over the baseline with the same shape of block, or else with its first. Nothing if it was not timed.
  std::optional<double> speedup(const KernelTiming& timing, std::string_view baseline) const;
};

/// A row for each timing, and then a line for each empty column. `own_kernel` is marked as this run's.
std::string speedup_table(const BenchCase& bench, std::string_view own_kernel = "");

/// The table under a heading.
std::string bench_text(const BenchCase& bench);
std::string bench_json(const std::vector<BenchCase>& cases);

}  // namespace fdtd
