#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solver/plan/plan.hpp"
#include "solver/stepping/machine.hpp"

namespace fdtd {

/// values[step][slot] = the sum of the slot's terms, over a box of {slot, step}.
template <class Real>
struct WeighSeries {
  const std::int64_t* first_term;
  const Term* terms;
  const double* series;
  int series_count;
  std::int64_t slots;
  Real* values;

  FDTD_PORTABLE void operator()(Index3 at) const {
    const double* row = series + std::int64_t{at.y} * series_count;
    double sum = 0;
    for (std::int64_t k = first_term[at.x]; k < first_term[at.x + 1]; ++k)
      sum += terms[k].weight * row[terms[k].series];
    values[at.y * slots + at.x] = static_cast<Real>(sum);
  }
};

/// Works out what the sources add in each step of a batch.
template <class Machine, class Real>
class SourceBuffers {
 public:
  SourceBuffers(Machine& machine, const Plan& plan) : machine_(machine) {
    const Drives& drives = plan.drives;
    if (drives.slots() == 0) return;
    series_ = drives.make_series();
    table_ = machine.template allocate<double>(std::int64_t{plan.batch_steps} * drives.series);
    weigh_ = {.first_term = machine.share(drives.first_term.data(), std::ssize(drives.first_term)),
              .terms = machine.share(drives.terms.data(), std::ssize(drives.terms)),
              .series = table_,
              .series_count = drives.series,
              .slots = drives.slots(),
              .values = machine.template allocate<Real>(plan.batch_steps * drives.slots())};
  }

  const Real* values() const { return weigh_.values; }

  /// The host's part, which it can do while the machine is busy with the batch before.
  void tabulate(Step first, int steps) {
    if (!series_) return;
    tabulated_.resize(static_cast<std::size_t>(steps) * series_->size());
    series_->tabulate(first, steps, tabulated_);
  }

  /// Fills `values` for the steps last tabulated.
  void weigh(int steps) {
    if (!series_) return;
    machine_.upload(table_, std::span<const double>(tabulated_));
    machine_.for_each(Box{{}, {static_cast<int>(weigh_.slots), steps, 1}}, weigh_);
  }

 private:
  Machine& machine_;
  std::unique_ptr<Series> series_;
  std::vector<double> tabulated_;
  double* table_ = nullptr;
  WeighSeries<Real> weigh_{};
};

}  // namespace fdtd
