#include "solver/tiling/uniformity.hpp"

#include <cstring>

namespace fdtd {
namespace {

bool equal_samples(const Plan& plan, const ZeroedMemory& memory, std::int64_t a, std::int64_t b, std::int64_t count) {
  const int bytes = bytes_of(plan.precision);
  return std::memcmp(memory.as<std::byte>() + a * bytes, memory.as<std::byte>() + b * bytes, count * bytes) == 0;
}

// Whether every sample of a box in one plane equals the one at offset `model`.
bool is_constant(const Plan& plan, const ZeroedMemory& memory, const Strides& array, const Box& box,
                 std::int64_t model) {
  const std::int64_t first = array.offset(box.lo);
  const int width = box.shape().x;
  if (!equal_samples(plan, memory, first, model, 1) || !equal_samples(plan, memory, first, first + 1, width - 1)) {
    return false;
  }
  for (int row = 1; row < box.shape().y; ++row) {
    if (!equal_samples(plan, memory, first, first + row * array.row, width)) return false;
  }
  return true;
}

bool has_constant_tables(const Plan& plan, const Feature& zone, const Box& box, std::int64_t model) {
  for (int k = 0; k < RelaxTables::count(zone.poles.count); ++k) {
    if (!is_constant(plan, plan.tables, zone.table.nth(k), box, model + k * zone.table.next)) return false;
  }
  return true;
}

bool has_zero_tables(const Plan& plan, const Feature& zone, std::int64_t offset) {
  for (int k = 0; k < RelaxTables::count(zone.poles.count); ++k) {
    if (plan.value(plan.tables, offset + k * zone.table.next) != 0) return false;
  }
  return true;
}

}  // namespace

bool has_uniform_gains(const Plan& plan, const Box& box) {
  if (intersection(box, plan.layout.stored) != box) return false;
  for (const Gain& gain : plan.gain_of) {
    const Strides array = plan.layout.fields.nth(gain.slot);
    if (gain.slot >= 0 && !is_constant(plan, plan.gains, array, box, array.offset(box.lo))) return false;
  }
  return true;
}

std::vector<PlaneRun> equal_planes(const Plan& plan, const Box& box) {
  const Box& stored = plan.layout.stored;
  const Box face = intersection(stored, {{box.lo.x, box.lo.y, stored.lo.z}, {box.hi.x, box.hi.y, stored.hi.z}});
  const auto equals_plane_below = [&](int z) {
    for (const Gain& gain : plan.gain_of) {
      const Strides array = plan.layout.fields.nth(gain.slot);
      for (int y = face.lo.y; gain.slot >= 0 && y < face.hi.y; ++y) {
        const std::int64_t row = array.offset({face.lo.x, y, z});
        if (!equal_samples(plan, plan.gains, row, row - array.plane, face.shape().x)) return false;
      }
    }
    return true;
  };
  std::vector<PlaneRun> planes;
  for (PlaneRun run{stored.lo.z}; run.first < stored.hi.z; run.first = run.end) {
    run.end = run.first + 1;
    while (run.end < stored.hi.z && equals_plane_below(run.end)) ++run.end;
    planes.insert(planes.end(), run.end - run.first, run);
  }
  return planes;
}

std::int64_t uniform_relaxation(const Plan& plan, const Feature& zone, const Box& box) {
  const Box rows = aligned(zone.box, row_alignment);
  const auto classify = [&](std::int64_t model) { return has_zero_tables(plan, zone, model) ? no_relaxation : model; };
  if (intersection(box, rows) == box && has_constant_tables(plan, zone, box, zone.table.offset(box.lo))) {
    return classify(zone.table.offset(box.lo));
  }

  std::int64_t model = no_relaxation;
  bool is_uniform = true;
  for_each_sample(intersection(box, plan.layout.stored), [&](Index3 at) {
    if (!is_uniform || plan.gain(zone.component, at) == 0) return;
    if (model == no_relaxation) model = zone.table.offset(at);
    is_uniform = rows.contains(at) && has_constant_tables(plan, zone, {at, at + Index3{1, 1, 1}}, model);
  });
  if (!is_uniform) return varying_relaxation;
  return model == no_relaxation ? model : classify(model);
}

UniformPlanes longest_uniform_planes(const Plan& plan, const Feature& zone, const Box& box) {
  const auto are_equal = [&](std::int64_t a, std::int64_t b) {
    for (int k = 0; a >= 0 && b >= 0 && k < RelaxTables::count(zone.poles.count); ++k) {
      if (!equal_samples(plan, plan.tables, a + k * zone.table.next, b + k * zone.table.next, 1)) return false;
    }
    return a == b || (a >= 0 && b >= 0);
  };
  UniformPlanes longest{{box.hi.z, box.hi.z}};
  UniformPlanes run;
  for (int z = box.lo.z; z < box.hi.z; ++z) {
    const std::int64_t relaxation =
        uniform_relaxation(plan, zone, {{box.lo.x, box.lo.y, z}, {box.hi.x, box.hi.y, z + 1}});
    if (!are_equal(relaxation, run.relaxation)) run = {{z, z}, relaxation};
    run.planes.end = z + 1;
    if (relaxation != varying_relaxation && run.planes.size() > longest.planes.size()) longest = run;
  }
  return longest;
}

}  // namespace fdtd
