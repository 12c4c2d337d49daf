#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include "solver/run/record.hpp"

namespace fdtd {

/// The seconds that a step took, over the timed batches.
struct StepTimes {
  double min = 0;
  double median = 0;
  double max = 0;
};

/// The sink that writes timings.csv.
class TimingsSink final : public Sink {
 public:
  /// With `resume` it keeps the file's rows up to that step.
  TimingsSink(std::filesystem::path file, std::optional<Step> resume);

  void write(const Record& record) override;

  /// Of the rows that this sink wrote. Past 65,536 rows the median is that of an even sample of them.
  StepTimes step_times() const;

 private:
  void count(double seconds_per_step);

  std::filesystem::path file_;
  std::int64_t bytes_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = 0;
  std::vector<double> sample_;
  std::int64_t rows_ = 0;
  std::int64_t sample_every_ = 1;
};

}  // namespace fdtd
