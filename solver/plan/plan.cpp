#include "solver/plan/plan.hpp"

#include <algorithm>

#include "solver/plan/absorber.hpp"
#include "solver/plan/cpml.hpp"
#include "solver/plan/footprint.hpp"
#include "solver/plan/media.hpp"

namespace fdtd {
namespace {

void add_fields(Plan& plan) {
  const Model model = plan.model();
  std::vector<Component> fields = components(model);
  if (model == Model::wave1d) fields.push_back(Component::v);
  for (const Component c : fields) {
    plan.state.push_back({std::string(name_of(c)), c, plan.layout.active, plan.layout.fields.nth(slot_of(model, c))});
  }
  plan.state_size = plan.layout.room(field_count(model));
}

Feature reserve_zone(Plan& plan, const LossyZone& zone, std::int64_t& table_size) {
  const Box rows = aligned(zone.box, row_alignment);
  const Feature feature{.effect = Effect::relax,
                        .component = zone.component,
                        .poles = zone.poles,
                        .box = zone.box,
                        .table = reserve_arrays(table_size, rows, RelaxTables::count(zone.poles.count)),
                        .state = reserve_arrays(plan.state_size, rows, zone.poles.states())};
  for (int k = 0; k < zone.poles.states(); ++k) {
    const std::string name = std::string(name_of(zone.component)) + ".pole" + std::to_string(k % zone.poles.count) +
                             (k < zone.poles.count ? ".polarization" : ".current");
    plan.state.push_back({name, zone.component, zone.box, feature.state.nth(k)});
  }
  return feature;
}

// A profile varies along one axis. Along y or z each value fills a whole row of a vector's width.
Strides reserve_profiles(const CpmlSlab& slab, int count, std::int64_t& table_size) {
  const Box rows = aligned(slab.box, row_alignment);
  Strides profile{.row = slab.axis == 1 ? row_alignment : 0,
                  .plane = slab.axis == 2 ? row_alignment : 0,
                  .sample = slab.axis == 0 ? 1 : 0};
  profile.next = rows.shape()[slab.axis] * profile.stride(slab.axis);
  profile.origin = table_size - profile.offset(rows.lo);
  table_size += count * profile.next;
  return profile;
}

Feature reserve_absorber(const CpmlSlab& slab, std::int64_t& table_size) {
  return {.effect = Effect::damp,
          .component = slab.component,
          .axis = static_cast<std::uint8_t>(slab.axis),
          .box = slab.box,
          .table = reserve_profiles(slab, 1, table_size)};
}

Feature reserve_slab(Plan& plan, const CpmlSlab& slab, std::int64_t& table_size) {
  const Strides profile = reserve_profiles(slab, 2, table_size);
  const Strides psi = reserve_arrays(plan.state_size, aligned(slab.box, row_alignment));
  plan.state.push_back({slab.name(), slab.component, slab.box, psi});
  return {.effect = Effect::absorb,
          .component = slab.component,
          .axis = static_cast<std::uint8_t>(slab.axis),
          .box = slab.box,
          .table = profile,
          .state = psi};
}

void fill_table(Plan& plan, const Strides& table, Index3 at, std::int64_t count, double value) {
  with_precision(plan.precision, [&]<class Real>(Real) {
    std::fill_n(plan.tables.as<Real>() + table.offset(at), count, static_cast<Real>(value));
  });
}

void fill_zone(Plan& plan, const Feature& feature, const LossyZone& zone) {
#pragma omp parallel for schedule(dynamic, 64) if (zone.box.size() > 100000)
  for (const LossyRun& run : zone.runs) {
    for (int k = 0; k < std::ssize(run.relaxation); ++k) {
      fill_table(plan, feature.table.nth(k), run.box.lo, run.box.size(), run.relaxation[k]);
    }
  }
}

void fill_slab(Plan& plan, const Feature& feature, const std::vector<CpmlCoefficients>& profile) {
  Index3 at = feature.box.lo;
  for (const CpmlCoefficients& entry : profile) {
    fill_table(plan, feature.table.nth(0), at, feature.table.stride(feature.axis), entry.decay);
    fill_table(plan, feature.table.nth(1), at, feature.table.stride(feature.axis), entry.uptake);
    ++at[feature.axis];
  }
}

void fill_absorber(Plan& plan, const Feature& feature, const std::vector<double>& profile) {
  Index3 at = feature.box.lo;
  for (const double loss : profile) {
    fill_table(plan, feature.table, at, feature.table.stride(feature.axis), loss);
    ++at[feature.axis];
  }
}

void add_media(Plan& plan) {
  const Mesher mesher(*plan.problem);
  const std::vector<LossyZone> zones = mesh_media(plan, mesher);
  const std::vector<CpmlSlab> slabs = cpml_slabs(plan.grid(), plan.layout.active);
  const std::vector<CpmlSlab> absorbers = absorber_slabs(plan.grid(), plan.layout.active);

  std::int64_t table_size = 0;
  for (const LossyZone& zone : zones) plan.features.push_back(reserve_zone(plan, zone, table_size));
  for (const CpmlSlab& slab : slabs) plan.features.push_back(reserve_slab(plan, slab, table_size));
  for (const CpmlSlab& slab : absorbers) plan.features.push_back(reserve_absorber(slab, table_size));
  plan.tables = ZeroedMemory(table_size * bytes_of(plan.precision));

  auto feature = plan.features.begin();
  for (const LossyZone& zone : zones) fill_zone(plan, *feature++, zone);
  for (const CpmlSlab& slab : slabs) fill_slab(plan, *feature++, cpml_profile(*plan.problem, mesher, slab));
  for (const CpmlSlab& slab : absorbers) fill_absorber(plan, *feature++, absorber_profile(*plan.problem, slab));
}

void add_taps(Plan& plan) {
  plan.recording = make_recording(*plan.problem, plan.layout.owned);
  const std::int64_t drive_bytes =
      plan.drives.slots() * bytes_of(plan.precision) + std::int64_t{8} * plan.drives.series;
  plan.batch_steps = steps_per_batch(plan.layout, drive_bytes + plan.recording.bytes_per_step(plan.precision));
  plan.recording.reserve(plan.batch_steps);
  std::ranges::copy(plan.recording.features(), std::back_inserter(plan.features));
}

}  // namespace

std::shared_ptr<const Plan> make_plan(const Problem& problem, Precision precision, const Share& share) {
  auto plan = std::make_shared<Plan>(Plan{.problem = &problem,
                                          .precision = precision,
                                          .share = share,
                                          .layout = make_layout(problem.grid, share),
                                          .gain_of = describe_gains(problem)});
  add_fields(*plan);
  add_media(*plan);
  add_drives(*plan);
  add_taps(*plan);
  std::ranges::stable_sort(plan->features, {}, stage_of);
  return plan;
}

}  // namespace fdtd
