#include <algorithm>
#include <bit>
#include <span>

#include <catch2/catch.hpp>

#include "solver/tiling/tiling.hpp"
#include "tests/kernels/random_problem.hpp"

namespace fdtd {
namespace {

constexpr GpuLimits small_gpu{4, 99 << 10};

bool is_same(const Feature& a, const Feature& b) {
  return a.effect == b.effect && a.component == b.component && a.box == b.box && a.table.origin == b.table.origin;
}

// Calls `visit(at)` for the first sample of each pack on which a warp does a task.
template <class Visit>
void for_each_pack(const TileShape& shape, const Tile& tile, int warp, const TaskHead& head, const Visit& visit) {
  const int lanes = shape.size.x / shape.pack;
  const bool is_2d = shape.size.z == 1;
  for_each_sample({{0, 0, head.planes.first}, {warp_size, shape.rows, head.planes.end}}, [&](Index3 place) {
    if ((head.lanes >> place.x & 1) == 0 || (is_2d && (head.rows >> place.y & 1) == 0)) return;
    const int thread = warp * warp_size + place.x;
    visit(Index3{tile.origin.x + thread % lanes * shape.pack, tile.origin.y + thread / lanes * shape.rows + place.y,
                 place.z});
  });
}

// Calls `visit(head, at)` for each pack of a tile on which some warp works for a feature.
template <class Visit>
void for_each_visit(const Tiling& tiling, const Tile& tile, const Feature& feature, const Visit& visit) {
  for (int warp = 0; tile.has_tasks() && warp < tiling.shape.threads / warp_size; ++warp) {
    const WarpTaskRange& range = tiling.warp_ranges[tile.first_warp_range + warp];
    const int stage = index_of(stage_of(feature));
    for (int k = range.stage_start[stage]; k < range.stage_start[stage + 1]; ++k) {
      const Task& task = tiling.tasks[k];
      if (!is_same(task.feature, feature)) continue;
      for_each_pack(tiling.shape, tile, warp, task.head, [&](Index3 at) {
        if (!range.idle.contains(at.z)) visit(task.head, at);
      });
    }
  }
}

// The samples of a tile that a feature gets wrong: visited too often or too seldom, or given others' coefficients.
int count_faults(const Plan& plan, const Tiling& tiling, const Tile& tile, const Feature& feature) {
  const Box whole{tile.origin, tile.origin + tiling.shape.size};
  const Box due =
      intersection(aligned(feature.box, tiling.shape.pack), feature.effect == Effect::record ? tile.owned : whole);
  const int tables = feature.effect == Effect::relax ? RelaxTables::count(feature.poles.count) : 0;
  const auto has_tables_of = [&](Index3 at, std::int64_t offset) {
    for (int k = 0; k < tables && plan.gain(feature.component, at) != 0; ++k) {
      const double expected = offset < 0 ? 0 : plan.value(plan.tables, offset + k * feature.table.next);
      if (plan.value(plan.tables, feature.table.nth(k).offset(at)) != expected) return false;
    }
    return true;
  };

  int faults = 0;
  std::vector<int> visits(due.size());
  for_each_visit(tiling, tile, feature, [&](const TaskHead& head, Index3 pack) {
    for_each_sample({pack, pack + Index3{tiling.shape.pack, 1, 1}}, [&](Index3 at) {
      const bool is_right =
          due.contains(at) && ++visits[due.offset(at)] == 1 && (!head.is_uniform || has_tables_of(at, head.table));
      faults += is_right ? 0 : 1;
    });
  });
  for_each_sample(due, [&](Index3 at) {
    const bool may_be_skipped = feature.effect == Effect::relax && has_tables_of(at, -1);
    faults += visits[due.offset(at)] == 0 && !may_be_skipped ? 1 : 0;
  });
  return faults;
}

}  // namespace

TEST_CASE("a tile's tasks visit each sample of each feature once, with its own coefficients", "[tiling]") {
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const unsigned seed = GENERATE(range(0U, 12U));
  const Problem problem = random_problem(model, random_cells(model, model == Model::maxwell3d ? 50 : 300, seed), seed);
  const auto plan = make_plan(problem, seed % 3 == 2 ? Precision::float64 : Precision::float32, Share{});
  const Tiling tiling = make_tiling(*plan, small_gpu);
  CAPTURE(name_of(model), seed);

  int faults = 0;
  for (const Feature& feature : plan->features) {
    if (model == Model::maxwell3d && feature.effect == Effect::absorb) continue;
    for (const Tile& tile : tiling.tiles) faults += count_faults(*plan, tiling, tile, feature);
  }
  CHECK(faults == 0);
}

TEST_CASE("the faces of a 3D grid hold each of its CPML features once", "[tiling]") {
  const unsigned seed = GENERATE(range(0U, 8U));
  const Problem problem = random_problem(Model::maxwell3d, random_cells(Model::maxwell3d, 30, seed), seed);
  const auto plan = make_plan(problem, Precision::float32, Share{});
  const auto faces = find_faces(*plan);
  CAPTURE(seed);

  int features = 0;
  for (const Feature& feature : plan->features) {
    if (feature.effect != Effect::absorb) continue;
    ++features;
    const Half half = half_of(feature.component);
    const int which = feature.component == face_component(half, feature.axis, 0) ? 0 : 1;
    const auto holds_it = [&](const CpmlFace& face) {
      Box box = plan->layout.active;
      box.lo[feature.axis] = face.first;
      box.hi[feature.axis] = face.end;
      return box == feature.box && face.state.nth(which).offset(box.lo) == feature.state.offset(box.lo) &&
             face.table + (which == 0 ? 0 : face.to_second_table) == feature.table.origin;
    };
    const auto sides = std::span(faces).subspan((half == Half::first ? 0 : faces_per_half) + 2 * feature.axis, 2);
    CHECK(std::ranges::count_if(sides, holds_it) == 1);
  }
  CHECK(2 * std::popcount(faces_meeting(faces, plan->layout.active)) == features);
}

}  // namespace fdtd
