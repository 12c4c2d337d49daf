#include <numbers>
#include <random>
#include <set>

#include "tests/mesh/meshed.hpp"

namespace fdtd {
namespace {

using enum Component;

constexpr int copper = 4;

Problem lit_scene(Model model, std::vector<Shape> geometry) {
  Problem problem = scene(model, {12, 12, model == Model::maxwell3d ? 12 : 1}, std::move(geometry));
  problem.materials.push_back({.conductivity = 6e7});
  problem.sources.push_back({CurrentSource{}, SineWave{1e7}});
  return problem;
}

/// Whether a field can pass from the grid's middle to its corner, through E samples that border one H sample.
bool leaks(const Problem& problem) {
  const int dimensions = problem.grid.dimensions();
  std::set<std::array<int, 3>> open;  // in half cells
  for (const Component c : components(problem.grid.model)) {
    if (!is_electric(c)) continue;
    const Meshed meshed(problem, c);
    for_each_sample(meshed.samples, [&](Index3 at) {
      const Index3 half = at + at + along(axis_of(c), axis_of(c) < dimensions ? 1 : 0);
      if (!meshed[at].is_pec && meshed[at].conductivity < 2) open.insert({half.x, half.y, half.z});
    });
  }
  const int x = problem.grid.model == Model::tmz ? 0 : 1;
  std::vector<std::array<int, 3>> front{{12 + x, 12, dimensions == 3 ? 12 : 0}};
  REQUIRE(open.erase(front.back()) == 1);
  while (!front.empty()) {
    const std::array<int, 3> from = front.back();
    front.pop_back();
    for (int pair = 0; pair < 36; ++pair) {
      const int to_h = pair % 3;
      std::array<int, 3> to = from;
      to[to_h] += pair / 3 % 2 == 0 ? 1 : -1;
      to[pair / 6 % 3] += pair / 18 == 0 ? 1 : -1;
      if (from[to_h] % 2 == 0 && open.erase(to) == 1) front.push_back(to);
    }
  }
  return !open.contains({x, 0, 0});
}

Shape turned_square(Vec3 centre, double reach, double angle, int material) {
  Polygon square{.z = {centre[2] - reach / 2, centre[2] + reach / 2}};
  for (int k = 0; k < 4; ++k) {
    const double turn = angle + k * std::numbers::pi / 2;
    square.vertices.push_back({centre[0] + reach * std::cos(turn), centre[1] + reach * std::sin(turn)});
  }
  return {square, material};
}

Shape turned_cube(Vec3 centre, double side, int material) {
  const double s = side / 3;
  return faceted_block({centre[0] - s / 2, centre[1] - 5 * s / 2, centre[2] + s / 2},
                       {{{s, 2 * s, 2 * s}, {2 * s, s, -2 * s}, {-2 * s, 2 * s, -s}}}, material);
}

TEST_CASE("a shell of any thickness is closed", "[thin metal]") {
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const int metal = GENERATE(pec_material, copper);
  const double wall = GENERATE(1e-3, 0.2, 0.5, 0.9);
  std::mt19937 random(static_cast<unsigned>(wall * 1000));
  const auto within = [&](double reach) { return reach * (static_cast<double>(random() % 2001) / 1000 - 1); };
  for (int trial = 0; trial < (model == Model::maxwell3d ? 1 : 20); ++trial) {
    const Vec3 at{6 + within(0.5), 6 + within(0.5), model == Model::maxwell3d ? 6 + within(0.5) : 0};
    const double angle = within(1);
    const auto box = [&](double r, int material) {
      return block({at[0] - r, at[1] - r, at[2] - r}, {at[0] + r, at[1] + r, at[2] + r}, material);
    };
    CAPTURE(model, metal, wall, at, angle);
    CHECK_FALSE(leaks(lit_scene(model, {{Ball{at, 4}, metal}, {Ball{at, 4 - wall}, vacuum_material}})));
    CHECK_FALSE(leaks(lit_scene(model, {box(3.3, metal), box(3.3 - wall, vacuum_material)})));
    CHECK_FALSE(leaks(
        lit_scene(model, {turned_square(at, 5, angle, metal), turned_square(at, 5 - wall, angle, vacuum_material)})));
    if (model != Model::maxwell3d) continue;
    auto both = std::make_shared<std::vector<Triangle>>();
    for (const double side : {6.0, 6 - 2 * wall}) {
      const Shape cube = turned_cube(at, side, metal);
      std::ranges::copy(*std::get<SurfaceMesh>(cube.form).triangles, std::back_inserter(*both));
    }
    CHECK_FALSE(leaks(lit_scene(model, {{SurfaceMesh{both}, metal}})));
  }
}

TEST_CASE("a hole in a thin shell stays open", "[thin metal]") {
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const Vec3 at{6.1, 5.8, model == Model::maxwell3d ? 6.2 : 0};
  CHECK(leaks(lit_scene(model, {{Ball{at, 4}, pec_material},
                                {Ball{at, 3.8}, vacuum_material},
                                block({6, 4.9, 4.9}, {12, 7.1, 7.1}, vacuum_material)})));
}

TEST_CASE("a sheet off the nodes acts on the nearest", "[thin metal]") {
  const auto sheet = [](double z) {
    return scene(Model::maxwell3d, {9, 9, 9}, {block({2, 3, z}, {7, 6, z}, pec_material)});
  };
  for (const Component c : {ex, ey, ez}) {
    CHECK(Meshed(sheet(4.3), c).media == Meshed(sheet(4), c).media);
    CHECK(Meshed(sheet(4.6), c).media == Meshed(sheet(5), c).media);
  }
}

TEST_CASE("a thin screen is closed up to walls and through seams", "[thin metal]") {
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const Polygon chevron{{{0, 2.1}, {5.3, 4.4}, {12, 2.1}, {12, 2.2}, {5.3, 4.5}, {0, 2.2}}, {0, 12}};
  Problem problem = lit_scene(model, {{chevron, pec_material}});
  const Wall wall{GENERATE(WallType::pmc, WallType::periodic)};
  problem.grid.walls[0] = {wall, wall};
  CHECK_FALSE(leaks(problem));
}

TEST_CASE("thick metal is only the samples in it", "[thin metal]") {
  std::mt19937 random(GENERATE(range(0U, 10U)));
  const auto within = [&](double reach) { return reach * (static_cast<double>(random() % 2001) / 1000 - 1); };
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const Vec3 at{6 + within(0.5), 6 + within(0.5), model == Model::maxwell3d ? 6 + within(0.5) : 0};
  std::vector<Shape> shapes{{Ball{at, 3 + within(1.9)}}, turned_square(at, 4, within(1), 0)};
  if (model == Model::maxwell3d) shapes.insert(shapes.end(), {{Cylinder{at, 3.1, 5, 0}}, turned_cube(at, 5, 0)});
  for (Shape& shape : shapes) {
    const Component c = model == Model::tmz ? ez : ex;
    shape.material = pec_material;
    const Meshed metal(lit_scene(model, {shape}), c);
    shape.material = glass;
    Problem sampled = lit_scene(model, {shape});
    sampled.smoothing = false;
    CHECK(metal.metal_count() == Meshed(sampled, c).glass_volume());
  }
}

}  // namespace
}  // namespace fdtd
