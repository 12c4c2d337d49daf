#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "solver/plan/initial.hpp"
#include "solver/stepping/copies.hpp"
#include "solver/stepping/exchange.hpp"
#include "solver/stepping/schedule.hpp"
#include "solver/stepping/start.hpp"

namespace fdtd {

/// The fields, poles and CPML of a plan in a machine's memory, beside its coefficients.
template <class Machine, class Real>
class State {
 public:
  State(Machine& machine, const Plan& plan, const Schedule<Real>& schedule, int /*depth*/)
      : machine_(machine), plan_(plan), ghosts_(machine, ghost_blocks(plan, schedule.depth())) {
    if (plan.share.ranks > 1) exchange_.emplace(machine, plan, schedule.depth());
    pass_.model = plan.model();
    pass_.fields = plan.layout.fields;
    pass_.state = machine.template allocate<Real>(plan.state_size);
    pass_.next_state = schedule.updates_in_place() ? pass_.state : machine.template allocate<Real>(plan.state_size);
    pass_.tables = share(plan.tables);
    const Real* gains = share(plan.gains);
    for (int c = 0; c < component_count; ++c) {
      const Gain& gain = plan.gain_of[c];
      pass_.gains[c] = gain.slot < 0 ? nullptr : gains + gain.slot * pass_.fields.next;
      pass_.uniform_gains[c] = static_cast<Real>(gain.uniform);
      pass_.aspects[c] = static_cast<Real>(gain.aspect);
    }
    std::vector<Feature> zones;
    std::ranges::copy_if(plan.features, std::back_inserter(zones),
                         [](const Feature& feature) { return feature.effect == Effect::relax; });
    zones_ = List(machine, std::move(zones));
  }

  /// The state as it is, with fresh ghosts.
  const Pass<Real>& pass() {
    if (start_refresh()) exchange_->finish(pass_.state);
    return pass_;
  }

  /// Runs one pass. `prepare(pass)` adds what is not the state's to say.
  template <class Prepare>
  void advance(Schedule<Real>& schedule, const Prepare& prepare) {
    Pass<Real> pass = pass_;
    prepare(pass);
    if (start_refresh()) {
      schedule.run_interior(pass);
      exchange_->finish(pass_.state);
      schedule.run_rim(pass);
    } else {
      schedule.run(pass);
    }
    std::swap(pass_.state, pass_.next_state);
    ghosts_are_stale_ = true;
  }

  const List<Feature>& zones() const { return zones_; }

  void read(const StoredArray& stored, const Box& box, std::span<Real> values) {
    Real* dense = machine_.template scratch<Real>(box.size());
    machine_.for_each(box, CopySamples<Real>{pass().state, stored.array, dense, dense_strides(box)});
    machine_.download(dense, values.first(box.size()));
  }

  void write(const StoredArray& stored, const Box& box, std::span<const Real> values) {
    Real* dense = machine_.template scratch<Real>(box.size());
    machine_.upload(dense, values.first(box.size()));
    machine_.for_each(box, CopySamples<Real>{dense, dense_strides(box), pass_.state, stored.array});
    ghosts_are_stale_ = true;
  }

  /// Sets the owned samples to the initial fields at t = 0.
  void load_initial_fields() {
    const Problem& problem = *plan_.problem;
    ghosts_are_stale_ = true;
    std::vector<Real> values;
    for (const StoredArray& stored : std::span(plan_.state).first(field_count(plan_.model()))) {
      const Component c = stored.component;
      if (std::ranges::count(problem.initial, c, &InitialField::component) == 0) continue;
      const Box samples = intersection(plan_.layout.owned, problem.grid.samples(c));
      for (const Box& slice : slices(samples, slice_samples)) {
        initial_values(problem, c, slice, values);
        write(stored, slice, values);
      }
      machine_.for_each(samples, PinSamples<Real>(problem.grid, pass_, c));
    }
  }

  /// Derives the rest of step 0 from them.
  void start_from_rest() {
    with_model(plan_.model(), [&](auto model) {
      machine_.for_each(plan_.layout.owned, StepHalfBack<decltype(model)::value, Real>{pass()});
    });
    machine_.for_each(zones_, StartZone<Real>{pass_});
    ghosts_are_stale_ = true;
  }

 private:
  // Returns whether ghosts from other ranks are now on their way.
  bool start_refresh() {
    if (!std::exchange(ghosts_are_stale_, false)) return false;
    machine_.for_each(ghosts_, RefreshGhosts<Real>{pass_.state});
    if (exchange_) exchange_->start(pass_.state);
    return exchange_.has_value();
  }

  const Real* share(const ZeroedMemory& memory) {
    return machine_.share(memory.as<const Real>(), static_cast<std::int64_t>(memory.size() / sizeof(Real)));
  }

  Machine& machine_;
  const Plan& plan_;
  List<GhostBlock> ghosts_;
  List<Feature> zones_;
  std::optional<Exchange<Machine, Real>> exchange_;
  Pass<Real> pass_;
  bool ghosts_are_stale_ = false;
};

}  // namespace fdtd
