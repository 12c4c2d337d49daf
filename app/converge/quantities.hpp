#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/model/job.hpp"

namespace fdtd {

/// One real result of a monitor, at the same points in each run of a study.
struct Quantity {
  std::string monitor;
  std::string name;
  std::string units;
  std::string axis{};                          // "frequency" or "time"; empty for a single number
  std::vector<double> at{};                    // each point's place on that axis, which several may share
  std::vector<std::vector<double>> results{};  // [run][point]; NaN where a run lacks it
  double noise = 0;                            // what rounding or a fit leaves uncertain
};

struct FinishedRun {
  std::filesystem::path file;
  double dt = 0;
};

/// What the job's monitors hold in each run, coarsest first. Of a complex result it takes the magnitude.
std::vector<Quantity> read_quantities(const Job& job, const std::vector<FinishedRun>& runs);

}  // namespace fdtd
