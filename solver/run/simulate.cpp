#include "solver/run/simulate.hpp"

#include "solver/run/simulation.hpp"

namespace fdtd {
namespace {

class MemorySink final : public Sink {
 public:
  MemorySink(const Problem& problem, Results& results) : results_(results) {
    for (const TimeSeries& series : time_series(problem)) {
      Dataset& dataset = results.monitors[series.monitor][series.name];
      dataset = {.name = series.name, .units = series.units};
      if (series.time_offset != 0) dataset.attributes["time_offset"] = series.time_offset;
      series_.push_back(&dataset);
    }
  }

  void write(const Record& record) override {
    for (std::size_t k = 0; k < series_.size(); ++k) {
      auto& values = std::get<std::vector<double>>(series_[k]->values);
      values.insert(values.end(), record.series[k].begin(), record.series[k].end());
      series_[k]->shape = {values.size()};
    }
  }

  void write_monitor(const std::string& name, const std::vector<Dataset>& datasets) override {
    for (const Dataset& dataset : datasets) results_.monitors[name][dataset.name] = dataset;
  }

 private:
  Results& results_;
  std::vector<Dataset*> series_;
};

}  // namespace

Results simulate(const Problem& problem, const RunSettings& settings) {
  const Job job{.problem = problem, .run = settings};
  Results results;
  MemorySink sink(problem, results);
  RunSummary summary = Simulation(job, choose_kernel_for(job).kernel).run({.sinks = {&sink}});
  results.steps = summary.last_step;
  results.warnings = std::move(summary.warnings);
  return results;
}

}  // namespace fdtd
