#pragma once

#include <span>
#include <utility>
#include <vector>

#include "solver/plan/held_sums.hpp"
#include "solver/plan/plan.hpp"
#include "solver/stepping/fourier.hpp"
#include "solver/stepping/machine.hpp"

namespace fdtd {

/// Turns what the taps recorded in a batch into traces on the host and Fourier sums on the machine.
template <class Machine, class Real>
class TapBuffers {
 public:
  TapBuffers(Machine& machine, const Plan& plan)
      : machine_(machine),
        plan_(plan),
        recording_(plan.recording),
        records_(machine.template allocate<Real>(recording_.records)),
        sums_(machine.template allocate<double>(recording_.sums)) {
    auto* phases = machine.template allocate<Phasor>(recording_.phases);
    std::vector<PhaseTable> tables;
    for (const Clock& clock : recording_.clocks) {
      const auto count = static_cast<int>(clock.frequencies.size());
      tables.push_back({Box{{}, {count, ceil_div(plan.batch_steps, clock.stride), 1}}, clock.stride,
                        machine.share(clock.frequencies.data(), count), phases + clock.first_phase});
    }

    std::vector<DftSums<Real>> spectra;
    for (const TapStore& store : recording_.taps) {
      if (store.tap.is_trace()) {
        for (const TapSlot& slot : slots_of(plan.grid(), store)) {
          trace_slots_.push_back({store.first_record + slot.slot, slot.sign});
        }
        continue;
      }
      const PhaseTable& table = tables[store.clock];
      spectra.push_back({Box{{}, {static_cast<int>(store.slots / Machine::lanes), table.box.hi.x, 1}}, table.stride,
                         store.slots, records_ + store.first_record, table.phases, sums_ + store.first_sum});
    }
    phase_tables_ = List(machine, std::move(tables));
    spectra_ = List(machine, std::move(spectra));
  }

  Real* records() const { return records_; }

  void digest(Batch batch) {
    machine_.for_each(phase_tables_, TabulatePhases{batch, plan_.problem->dt});
    machine_.for_each(spectra_, AddToDftSums<Real, Machine::lanes>{batch}, batch.steps);

    rows_.resize(batch.steps * recording_.trace_row);
    machine_.download(records_, std::span(rows_));
    for (int step = 0; step < batch.steps; ++step) {
      const Real* row = rows_.data() + step * recording_.trace_row;
      for (const TapSlot& slot : trace_slots_) traces_.push_back(signed_value(row, slot));
    }
  }

  std::vector<double> take_traces() { return std::exchange(traces_, {}); }

  std::vector<Complex> read_sums(int tap, IndexRange range) {
    const HeldSums held = held_sums(plan_.grid(), recording_.taps[tap], range);
    const std::vector<double> re = download_sums(tap, 0, held.window);
    const std::vector<double> im = download_sums(tap, 1, held.window);
    std::vector<Complex> values(range.count);
    for (const HeldSums::Run& run : held.runs) {
      for (int k = 0; k < run.count; ++k) {
        const TapSlot slot{run.in_window + k, run.sign};
        values[run.in_range + k] = {signed_value(re.data(), slot), signed_value(im.data(), slot)};
      }
    }
    return values;
  }

  void write_sums(int tap, std::int64_t first, std::span<const Complex> values) {
    const HeldSums held = held_sums(plan_.grid(), recording_.taps[tap], {first, std::ssize(values)});
    for (int part = 0; part < 2 && !held.runs.empty(); ++part) {
      std::vector<double> sums = download_sums(tap, part, held.window);  // other sums may lie between the runs
      for (const HeldSums::Run& run : held.runs) {
        for (int k = 0; k < run.count; ++k) {
          const Complex& value = values[run.in_range + k];
          sums[run.in_window + k] = run.sign * (part == 0 ? value.real() : value.imag());
        }
      }
      machine_.upload(sums_of(tap, part) + held.window.first, std::span<const double>(sums));
    }
  }

 private:
  // Part 0 is the real one, and part 1 the imaginary.
  double* sums_of(int tap, int part) const {
    const TapStore& store = recording_.taps[tap];
    return sums_ + store.first_sum + part * store.slots * std::ssize(store.tap.frequencies);
  }

  std::vector<double> download_sums(int tap, int part, IndexRange window) {
    std::vector<double> sums(window.count);
    if (!sums.empty()) machine_.download(sums_of(tap, part) + window.first, std::span(sums));
    return sums;
  }

  // Adding 0 drops the sign of a zero, the one thing in which kernels may differ.
  template <class Number>
  static double signed_value(const Number* row, const TapSlot& slot) {
    return slot.sign == 0 ? 0 : slot.sign * static_cast<double>(row[slot.slot]) + 0.0;
  }

  Machine& machine_;
  const Plan& plan_;
  const Recording& recording_;
  Real* records_;
  double* sums_;
  List<PhaseTable> phase_tables_;
  List<DftSums<Real>> spectra_;
  std::vector<TapSlot> trace_slots_;
  std::vector<Real> rows_;
  std::vector<double> traces_;
};

}  // namespace fdtd
