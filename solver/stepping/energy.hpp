#pragma once

#include <cmath>
#include <vector>

#include "solver/physics/pack.hpp"
#include "solver/plan/plan.hpp"
#include "solver/stepping/machine.hpp"
#include "solver/stepping/pass.hpp"

// The energy that the scheme conserves:
//   Maxwell   1/2 sum (eps E^2 + mu H(k - 1/2) H(k + 1/2) + what the poles hold) dV
//   a string  1/2 sum (v^2 / S + du(k) du(k - 1)) / dx
// Each row is cut into segments and each segment summed in 16 interleaved lanes, on every machine and for any split.
namespace fdtd {

inline constexpr int energy_segment = 1024;

/// Writes `Lanes` lanes of one segment for each index {segment and lane group, y, z} of `tasks`.
template <Model M, class Real, int Lanes>
struct SumEnergy {
  static constexpr bool fuses = true;
  static constexpr int groups = row_alignment / Lanes;

  Grid grid;
  Pass<Real> pass;
  double scale;
  Box owned;
  Box tasks;
  const Feature* zones;
  int zone_count;
  double* sums;

  FDTD_PORTABLE void operator()(Index3 task) const {
    const int segment_start = task.x / groups * energy_segment;
    const int end = std::min(segment_start + energy_segment, owned.hi.x);
    double lanes[Lanes] = {};
    for (int x = segment_start + task.x % groups * Lanes; x < end; x += row_alignment) {
      for_each_component<M>([&](auto c) { add_field<decltype(c)::value>({x, task.y, task.z}, lanes); });
      for (int zone = 0; zone < zone_count; ++zone) {
        for (int i = 0; i < Lanes; ++i) lanes[i] += zone_energy(zones[zone], {x + i, task.y, task.z});
      }
    }
    for (int i = 0; i < Lanes; ++i) sums[tasks.offset(task) * Lanes + i] = scale * lanes[i];
  }

 private:
  // The share of a sample's cell that lies inside the grid and is counted nowhere else.
  FDTD_PORTABLE double share(bool staggered, int axis, int i) const {
    const int n = grid.cells[axis];
    const double at_start = staggered || grid.is_periodic(axis) ? 1 : 0.5;
    return i == 0 ? at_start : i < n ? 1 : i == n ? 1 - at_start : 0;
  }

  FDTD_PORTABLE double row_weight(Component c, Index3 at) const {
    double weight = 1 / grid.spacing[gain_axis(M, c)];
    for (int axis = 1; axis < dimensions(M); ++axis) weight *= share(is_staggered(c, axis), axis, at[axis]);
    return weight;
  }

  template <Component C>
  FDTD_PORTABLE void add_field(Index3 at, double (&lanes)[Lanes]) const {
    const double weight = row_weight(C, at);
    for (int i = 0; i < Lanes; ++i) {
      const MemorySite<M, Pack<Real, 1>> site{pass, pass.fields.offset(at) + i};
      const double field = site.field(C).lanes[0];
      double density = 0;
      if constexpr (C == Component::u) {
        const double stretch = site.neighbour(C, 0, +1).lanes[0] - field;
        const double v = site.field(Component::v).lanes[0];
        density = stretch * (stretch - (site.neighbour(Component::v, 0, +1).lanes[0] - v));
      } else {
        double partner = field;
        if constexpr (is_magnetic(C)) partner = next_value<M, C>(site).lanes[0];
        const double gain = std::abs(site.gain(C).lanes[0]);
        density = field * partner / (gain > 0 ? gain : 1);
      }
      const double inside = share(C == Component::u || is_staggered(C, 0), 0, at.x + i);
      lanes[i] += inside > 0 ? weight * inside * density : 0;
    }
  }

  // The gain has the losses and the poles' instant response folded in. This takes them out, and adds the poles.
  FDTD_PORTABLE double zone_energy(const Feature& zone, Index3 at) const {
    const Component c = zone.component;
    if (!zone.box.contains(at)) return 0;
    const std::int64_t offset = pass.fields.offset(at);
    const double gain = pass.gains[index_of(c)][offset];
    if (gain == 0) return 0;

    const double field = pass.field(c)[offset];
    const Column<const Real> table = column_at(pass.tables, zone.table, at);
    const Column<Real> state = column_at(pass.state, zone.state, at);
    double density = -field * field * *table[RelaxTables::loss] / 2;
    for (int pole = 0; pole < zone.poles.count; ++pole) {
      const double memory = *table[RelaxTables::memory(pole)];
      const double coupling = *table[RelaxTables::coupling(pole)];
      const double restoring = *table[RelaxTables::restoring(pole)];
      const double polarization = *state[pole];
      if (coupling == 0 || (memory == 0 && restoring >= 2)) continue;
      if (memory == 0) {
        const double instant = coupling / (2 - restoring);
        const double whole = polarization + instant * field;
        density += restoring / (2 * instant) * whole * whole - instant * field * field;
      } else {
        const double current = *state[zone.poles.current(pole)];
        const double next = memory * current + coupling * field - restoring * polarization;
        density += (restoring * polarization * polarization + (1 + memory) / 2 * current * next) / coupling;
      }
    }
    return row_weight(c, at) * share(is_staggered(c, 0), 0, at.x) * density / gain;
  }
};

/// terms[i] = the sum of the i-th `length` values, in order.
struct SumRuns {
  const double* values;
  std::int64_t length;
  double* terms;

  FDTD_PORTABLE void operator()(Index3 at) const {
    double sum = 0;
    for (std::int64_t k = 0; k < length; ++k) sum += values[at.x * length + k];
    terms[at.x] = sum;
  }
};

/// One term for each owned index of the model's last axis; on a string, for each segment.
template <Model M, class Machine, class Real>
std::vector<double> sum_energy(Machine& machine, const Plan& plan, const Pass<Real>& pass, const List<Feature>& zones) {
  using Operation = SumEnergy<M, Real, Machine::lanes>;
  const Grid& grid = plan.grid();
  const Box& owned = plan.layout.owned;
  Box tasks = owned;
  tasks.lo.x = owned.lo.x / energy_segment * Operation::groups;
  tasks.hi.x = ceil_div(owned.hi.x, energy_segment) * Operation::groups;
  const std::int64_t partial_sums = tasks.size() * Machine::lanes;
  const int count = M == Model::wave1d ? tasks.shape().x / Operation::groups : tasks.shape()[dimensions(M) - 1];
  const double volume = grid.spacing[0] * grid.spacing[1] * grid.spacing[2];
  const double scale = M == Model::wave1d ? 0.5 : 0.5 * plan.problem->dt * volume;

  auto* sums = machine.template scratch<double>(partial_sums + count);
  machine.for_each(tasks, Operation{grid, pass, scale, owned, tasks, zones.shared(), zones.size(), sums},
                   std::min(owned.shape().x, energy_segment));
  machine.for_each(Box{{}, {count, 1, 1}}, SumRuns{sums, partial_sums / count, sums + partial_sums});
  std::vector<double> terms(count);
  machine.download(sums + partial_sums, std::span(terms));
  return terms;
}

}  // namespace fdtd
