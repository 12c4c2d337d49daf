#pragma once

#include <limits>
#include <memory>

#include "solver/plan/stepper.hpp"
#include "solver/stepping/driver.hpp"
#include "solver/stepping/energy.hpp"
#include "solver/stepping/recorder.hpp"
#include "solver/stepping/state.hpp"

namespace fdtd {

/// Lets the taps record the state as it is.
template <class Real>
struct RecordState {
  Pass<Real> pass;

  FDTD_PORTABLE void operator()(const Feature& tap, Index3 at) const {
    pass.records[tap.table.offset(at)] = pass.field(tap.component)[pass.fields.offset(at)];
  }
};

/// Every kernel is this stepper, on one machine, with a schedule of its own.
template <class Machine, class Real>
class MachineStepper final : public Stepper {
 public:
  MachineStepper(std::shared_ptr<const Plan> plan, std::unique_ptr<Machine> machine,
                 std::unique_ptr<Schedule<Real>> schedule)
      : plan_(std::move(plan)),
        machine_(std::move(machine)),
        schedule_(std::move(schedule)),
        state_(*machine_, *plan_, *schedule_),
        driver_(*machine_, *plan_),
        recorder_(*machine_, *plan_) {}

  void start() override {
    if (!plan_->problem->initial.empty()) {
      state_.load_initial_fields();
      exchange_ghosts();
      state_.start_from_rest();
      exchange_ghosts();
    }
    std::vector<Feature> taps = plan_->recording.features();
    machine_->for_each(List(*machine_, std::move(taps)), RecordState<Real>{next_pass()});
    recorder_.digest({-1, 1});
  }

  double advance(Step first, Step count) override {
    const int longest = plan_->batch_steps / depth() * depth();
    const auto batch_from = [&](Step start) {
      return Batch{start, static_cast<int>(std::min<Step>(longest, first + count - start))};
    };
    machine_->start_clock();
    driver_.tabulate(first, batch_from(first).steps);
    for (Batch batch = batch_from(first); batch.steps > 0;) {
      driver_.weigh(batch.steps);
      run_passes(batch);
      const Batch next = batch_from(batch.start + batch.steps);
      if (next.steps > 0) driver_.tabulate(next.start, next.steps);
      recorder_.digest(std::exchange(batch, next));
    }
    return machine_->stop_clock();
  }

  int depth() const override { return schedule_->depth(); }

  std::vector<double> take_traces() override { return recorder_.take_traces(); }
  std::vector<Complex> read_spectrum(int tap) override { return recorder_.read_spectrum(tap); }
  void write_spectrum(int tap, std::span<const Complex> sums) override { recorder_.write_spectrum(tap, sums); }

  std::vector<double> energy_terms() override {
    return with_model(plan_->model(), [&](auto model) {
      return sum_energy<decltype(model)::value>(*machine_, *plan_, state_.pass(), state_.zones());
    });
  }

  std::optional<SampleLocation> find_non_finite() override {
    constexpr auto none = std::numeric_limits<unsigned long long>::max();
    for (const Component c : components(plan_->model())) {
      const Box box = intersection(plan_->layout.owned, plan_->grid().distinct_samples(c));
      unsigned long long place = none;
      auto* first = machine_->template scratch<unsigned long long>(1);
      machine_->upload(first, std::span(&none, 1));
      machine_->for_each(box, FindNonFinite<Real>{state_.pass().state, field(c), box, first});
      machine_->download(first, std::span(&place, 1));
      if (place != none) return SampleLocation{c, box.sample(static_cast<std::int64_t>(place))};
    }
    return std::nullopt;
  }

  std::unique_ptr<PendingFrame> capture(const FrameRequest& request) override {
    const Box pixels{{}, request.shape()};
    return machine_->capture(pixels.size() * std::int64_t{sizeof(Real)}, [&](void* memory) {
      machine_->for_each(pixels, TakeFrame<Real>{plan_->grid(), request, state_.pass().state, field(request.component),
                                                 dense_array(pixels), static_cast<Real*>(memory)});
    });
  }

  std::vector<StateArray> arrays() const override {
    std::vector<StateArray> list;
    for (const StoredArray& stored : plan_->state) {
      const Box samples = intersection(plan_->layout.owned, plan_->grid().samples(stored.component));
      list.push_back({stored.name, intersection(samples, stored.box)});
    }
    return list;
  }

  void read(int array, const Box& box, std::span<std::byte> values) override {
    state_.read(plan_->state[array], box, {reinterpret_cast<Real*>(values.data()), values.size() / sizeof(Real)});
  }

  void write(int array, const Box& box, std::span<const std::byte> values) override {
    state_.write(plan_->state[array], box,
                 {reinterpret_cast<const Real*>(values.data()), values.size() / sizeof(Real)});
  }

 private:
  Array field(Component c) const { return plan_->layout.fields.nth(slot_of(plan_->model(), c)); }

  Pass<Real> next_pass() {
    Pass<Real> pass = state_.pass();
    pass.drives = driver_.values();
    pass.records = recorder_.records();
    return pass;
  }

  void run_passes(Batch batch) {
    for (int done = 0; done < batch.steps; done += depth()) {
      Pass<Real> pass = next_pass();
      pass.batch_start = batch.start;
      pass.done = done;
      pass.steps = std::min(depth(), batch.steps - done);
      schedule_->run(pass);
      state_.finish_pass();
      exchange_ghosts();
    }
  }

  void exchange_ghosts() {}

  std::shared_ptr<const Plan> plan_;
  std::unique_ptr<Machine> machine_;
  std::unique_ptr<Schedule<Real>> schedule_;
  State<Machine, Real> state_;
  Driver<Machine, Real> driver_;
  Recorder<Machine, Real> recorder_;
};

}  // namespace fdtd
