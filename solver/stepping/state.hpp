#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "solver/plan/initial.hpp"
#include "solver/stepping/copies.hpp"
#include "solver/stepping/machine.hpp"
#include "solver/stepping/schedule.hpp"
#include "solver/stepping/start.hpp"

namespace fdtd {

/// The fields, poles and CPML of a plan in a machine's memory, beside its coefficients.
template <class Machine, class Real>
class State {
 public:
  State(Machine& machine, const Plan& plan, const Schedule<Real>& schedule)
      : machine_(machine), plan_(plan), ghosts_(machine, ghost_blocks(plan, schedule.depth())) {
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

  /// A pass that starts from the state as it is, with fresh ghosts.
  const Pass<Real>& pass() {
    if (std::exchange(ghosts_are_stale_, false)) {
      machine_.for_each(ghosts_, RefreshGhosts<Real>{plan_.grid(), pass_.state}, 8);
    }
    return pass_;
  }

  /// Takes over what a pass wrote.
  void finish_pass() {
    std::swap(pass_.state, pass_.next_state);
    ghosts_are_stale_ = true;
  }

  const List<Feature>& zones() const { return zones_; }

  void read(const StoredArray& stored, const Box& box, std::span<Real> values) {
    Real* dense = machine_.template scratch<Real>(box.size());
    machine_.for_each(box, CopySamples<Real>{pass().state, stored.array, dense, dense_array(box)});
    machine_.download(dense, values.first(box.size()));
  }

  void write(const StoredArray& stored, const Box& box, std::span<const Real> values) {
    Real* dense = machine_.template scratch<Real>(box.size());
    machine_.upload(dense, values.first(box.size()));
    machine_.for_each(box, CopySamples<Real>{dense, dense_array(box), pass_.state, stored.array});
    ghosts_are_stale_ = true;
  }

  /// Sets the owned samples to the initial fields at t = 0.
  void load_initial_fields() {
    const Problem& problem = *plan_.problem;
    std::vector<Real> values;
    for (const StoredArray& stored : std::span(plan_.state).first(field_count(plan_.model()))) {
      const Component c = stored.component;
      if (std::ranges::count(problem.initial, c, &InitialField::component) == 0) continue;
      const Box samples = intersection(plan_.layout.owned, problem.grid.samples(c));
      for (const Box& slice : slices(samples, slice_samples)) {
        initial_values(problem, c, slice, values);
        write(stored, slice, values);
      }
      machine_.for_each(samples, PinSamples<Real>{problem.grid, pass_, c});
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
  const Real* share(const ZeroedMemory& memory) {
    return machine_.share(memory.as<const Real>(), static_cast<std::int64_t>(memory.size() / sizeof(Real)));
  }

  Machine& machine_;
  const Plan& plan_;
  List<GhostBlock> ghosts_;
  List<Feature> zones_;
  Pass<Real> pass_;
  bool ghosts_are_stale_ = false;
};

}  // namespace fdtd
