#pragma once

#include <span>
#include <utility>
#include <vector>

#include "solver/plan/plan.hpp"
#include "solver/stepping/fourier.hpp"
#include "solver/stepping/machine.hpp"

namespace fdtd {

/// Turns what the taps recorded in a batch into traces on the host and Fourier sums on the machine.
template <class Machine, class Real>
class Recorder {
 public:
  Recorder(Machine& machine, const Plan& plan)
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

    std::vector<Spectrum<Real>> spectra;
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
    machine_.for_each(spectra_, AddToSpectrum<Real, Machine::lanes>{batch}, batch.steps);

    rows_.resize(batch.steps * recording_.trace_row);
    machine_.download(records_, std::span(rows_));
    for (int step = 0; step < batch.steps; ++step) {
      const Real* row = rows_.data() + step * recording_.trace_row;
      for (const TapSlot& slot : trace_slots_) traces_.push_back(signed_value(row, slot));
    }
  }

  std::vector<double> take_traces() { return std::exchange(traces_, {}); }

  std::vector<Complex> read_spectrum(int tap) {
    const TapStore& store = recording_.taps[tap];
    const std::vector<TapSlot> slots = slots_of(plan_.grid(), store);
    const std::int64_t part = store.slots * std::ssize(store.tap.frequencies);
    std::vector<double> sums(2 * part);
    machine_.download(sums_ + store.first_sum, std::span(sums));

    std::vector<Complex> values;
    values.reserve(slots.size() * store.tap.frequencies.size());
    for (std::int64_t f = 0; f < std::ssize(store.tap.frequencies); ++f) {
      const double* re = sums.data() + f * store.slots;
      for (const TapSlot& slot : slots) values.emplace_back(signed_value(re, slot), signed_value(re + part, slot));
    }
    return values;
  }

  void write_spectrum(int tap, std::span<const Complex> values) {
    const TapStore& store = recording_.taps[tap];
    const std::vector<TapSlot> slots = slots_of(plan_.grid(), store);
    const std::int64_t part = store.slots * std::ssize(store.tap.frequencies);
    std::vector<double> sums(2 * part);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const TapSlot& slot = slots[k % slots.size()];
      if (slot.sign == 0) continue;
      const std::int64_t at = static_cast<std::int64_t>(k / slots.size()) * store.slots + slot.slot;
      sums[at] = slot.sign * values[k].real();
      sums[part + at] = slot.sign * values[k].imag();
    }
    machine_.upload(sums_ + store.first_sum, std::span<const double>(sums));
  }

 private:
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
  List<Spectrum<Real>> spectra_;
  std::vector<TapSlot> trace_slots_;
  std::vector<Real> rows_;
  std::vector<double> traces_;
};

}  // namespace fdtd
