#include "solver/mesh/mesher.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/mesh/meshed.hpp"

namespace fdtd {
namespace {

using enum Component;
using std::numbers::pi;

double smoothed(double inside, double fill, double normal) {
  return 1 / (normal * normal * (fill / inside + 1 - fill) + (1 - normal * normal) / (fill * inside + 1 - fill));
}

/// The share of the unit cube around `centre` that lies within `radius` of `middle`, by brute force.
double ball_fill(Vec3 centre, Vec3 middle, double radius) {
  constexpr int n = 60;
  double sum = 0;
  for_each_sample({{}, {n, n, 1}}, [&](Index3 at) {
    const double x = centre[0] - middle[0] + (at.x + 0.5) / n - 0.5;
    const double y = centre[1] - middle[1] + (at.y + 0.5) / n - 0.5;
    const double half = std::sqrt(std::max(0.0, radius * radius - x * x - y * y));
    sum += std::max(0.0, std::min(middle[2] + half, centre[2] + 0.5) - std::max(middle[2] - half, centre[2] - 0.5));
  });
  return sum / (n * n);
}

Shape pixels(Region region, Index3 shape, std::vector<double> values) {
  return {PermittivityMap{region, {shape, std::make_shared<std::vector<double>>(std::move(values))}}, vacuum_material};
}

TEST_CASE("a flat interface is harmonic across and arithmetic along", "[mesher]") {
  const Problem problem = scene(Model::maxwell3d, {6, 3, 3}, {block({2.3, -9, -9}, {far_away, 9, 9}, glass)});
  CHECK(Meshed(problem, ex)[{2, 1, 1}].eps_or_mu == Approx(smoothed(4, 0.7, 1)));
  CHECK(Meshed(problem, ey)[{2, 1, 1}].eps_or_mu == Approx(smoothed(4, 0.2, 0)));
  CHECK(Meshed(problem, ey)[{2, 1, 1}].conductivity == Approx(0.2));
  CHECK(Meshed(problem, hx)[{2, 1, 1}].eps_or_mu == Approx(smoothed(3, 0.2, 1)));
  CHECK(Meshed(problem, hz)[{2, 1, 1}].eps_or_mu == Approx(smoothed(3, 0.7, 0)));
  CHECK(Meshed(problem, ez)[{3, 1, 1}].eps_or_mu == 4);
}

TEST_CASE("a film thinner than a cell keeps its volume, normal and poles", "[mesher]") {
  const Medium medium = Meshed(scene(Model::tez, {4, 4, 1}, {block({1.6, -9, 0}, {1.61, 9, 0}, resin)}), ex)[{1, 2, 0}];
  CHECK(medium.eps_or_mu == Approx(smoothed(9, 0.01, 1)));
  REQUIRE(medium.dispersive.size() == 1);
  CHECK(medium.dispersive[0].material == resin);
  CHECK(medium.dispersive[0].fraction == Approx(0.01));
}

TEST_CASE("a slanted interface has its true normal on unequal spacings", "[mesher]") {
  const double angle = GENERATE(0.02, 0.4, pi / 4, 1.3);
  const double c = 99 * std::cos(angle);
  const double s = 99 * std::sin(angle);
  Problem problem = scene(Model::tez, {9, 9, 1}, {{Polygon{{{4 - s, 2 + c}, {4 + s, 2 - c}, {c, s}}}, glass}});
  problem.grid.spacing = {1, 0.6, 1};
  for (const auto& [component, normal] : {std::pair{ex, c / 99}, std::pair{ey, s / 99}}) {
    int cut = 0;
    for (const Medium& medium : Meshed(problem, component).media) {
      if (medium.conductivity < 1e-3 || medium.conductivity > 1 - 1e-3) continue;
      CHECK(medium.eps_or_mu == Approx(smoothed(4, medium.conductivity, normal)));
      ++cut;
    }
    CHECK(cut >= 8);
  }
}

TEST_CASE("a sphere's fill fractions are good to half a percent", "[mesher]") {
  const double radius = GENERATE(0.3, 0.8, 2.4, 3.7);
  const Vec3 centre{5.13, 4.71, 5.38};
  const Meshed meshed(scene(Model::maxwell3d, {10, 10, 10}, {{Ball{centre, radius}, glass}}), ex);
  double worst = 0;
  for_each_sample(meshed.samples, [&](Index3 at) {
    const double exact = ball_fill({at.x + 0.5, 1.0 * at.y, 1.0 * at.z}, centre, radius);
    worst = std::max(worst, std::abs(meshed[at].conductivity - exact));
  });
  CHECK(worst < 0.005);
}

TEST_CASE("every shape has its volume", "[mesher]") {
  const auto volume = [](Model model, std::vector<Shape> geometry) {
    return Meshed(scene(model, {14, 13, model == Model::tmz ? 1 : 12}, std::move(geometry)), ez).glass_volume();
  };
  const Polygon arrow{{{2.2, 2.1}, {11.2, 2.1}, {6.2, 6.1}, {2.2, 11.1}}, {3.3, 7.4}};
  CHECK(volume(Model::tmz, {{arrow, glass}}) == Approx(36).epsilon(3e-4));
  CHECK(volume(Model::maxwell3d, {{arrow, glass}}) == Approx(36 * 4.1).epsilon(3e-4));
  CHECK(volume(Model::tmz, {{Ball{{6.3, 6.1, 0}, 4.2}, glass}, {Ball{{6.3, 6.1, 0}, 4}, vacuum_material}}) ==
        Approx(pi * (4.2 * 4.2 - 16)).epsilon(1e-3));
  for (int axis = 0; axis < 3; ++axis) {
    CHECK(volume(Model::maxwell3d, {{Cylinder{{6.2, 6.4, 5.9}, 3.3, 5.5, axis}, glass}}) ==
          Approx(pi * 3.3 * 3.3 * 5.5).epsilon(3e-4));
  }
  CHECK(volume(Model::maxwell3d, {faceted_block({5, 3, 5}, {{{1, 2, 2}, {2, 1, -2}, {-2, 2, -1}}}, glass)}) ==
        Approx(27).epsilon(1e-3));
}

TEST_CASE("where shapes overlap, fill fractions are within 1% of those of finer cells", "[mesher]") {
  std::mt19937 random(GENERATE(range(0U, 4U)));
  const auto within = [&](double reach) { return reach * (static_cast<double>(random() % 2001) / 1000 - 1); };
  const auto point = [&] { return Vec3{2 + within(1), 2 + within(1), 2 + within(1)}; };
  const auto edge = [&](int axis) {
    Vec3 nearly_along_axis{within(0.03), within(0.03), within(0.03)};
    nearly_along_axis[axis] = 1.6;
    return nearly_along_axis;
  };
  Problem problem =
      scene(Model::maxwell3d, {4, 4, 4},
            {{Ball{point(), 1.3}, glass},
             {Cylinder{point(), 0.9, 1.7, static_cast<int>(random() % 3)}, resin},
             {Polygon{{{0.3, 2 + within(1)}, {3.1, 2 + within(1)}, {2 + within(1), 3.9}}, {0.7, 2.2}}, glass},
             faceted_block(point(), {edge(0), edge(1), edge(2)}, glass)});
  const Meshed coarse(problem, ex);
  problem.grid.cells = {20, 20, 20};
  problem.grid.spacing = {0.2, 0.2, 0.2};
  const Meshed fine(problem, ex);

  double worst = 0;
  for_each_sample({{0, 1, 1}, {4, 4, 4}}, [&](Index3 at) {
    const Index3 first{5 * at.x, 5 * at.y - 2, 5 * at.z - 2};
    double fill = 0;
    for_each_sample({first, first + Index3{5, 5, 5}}, [&](Index3 part) { fill += fine[part].conductivity / 125; });
    worst = std::max(worst, std::abs(coarse[at].conductivity - fill));
  });
  CHECK(worst < 0.01);
}

TEST_CASE("a box meshes alike as a polygon and as triangles", "[mesher]") {
  const int material = GENERATE(glass, pec_material);
  const Component c = GENERATE(ex, ey, ez);
  const auto meshed = [&](const Shape& shape) { return Meshed(scene(Model::maxwell3d, {7, 6, 5}, {shape}), c); };
  const Meshed box = meshed(block({1, 1.5, 0.75}, {5.25, 4, 3}, material));
  const Polygon base{{{1, 1.5}, {5.25, 1.5}, {5.25, 4}, {1, 4}}, {0.75, 3}};
  const Shape facets = faceted_block({1, 1.5, 0.75}, {{{4.25, 0, 0}, {0, 2.5, 0}, {0, 0, 2.25}}}, material);
  CHECK(worst_mismatch(box, meshed({base, material}), same_place) < 1e-12);
  CHECK(worst_mismatch(box, meshed(facets), same_place) < 1e-12);
}

TEST_CASE("shapes that abut leave no seam", "[mesher]") {
  const Shape lower{Polygon{{{1, 1}, {7, 1}, {7, 6.3}}}, glass};
  const Shape upper{Polygon{{{1, 1}, {7, 6.3}, {1, 6.3}}}, glass};
  const Meshed halves(scene(Model::tez, {8, 8, 1}, {lower, upper}), ex);
  CHECK(worst_mismatch(halves, Meshed(scene(Model::tez, {8, 8, 1}, {block({1, 1, 0}, {7, 6.3, 0}, glass)}), ex),
                       same_place) < 1e-3);
  CHECK(halves[{3, 3, 0}].eps_or_mu == 4);
}

TEST_CASE("a moving corner changes the medium without a jump", "[mesher]") {
  const auto eps_or_mu = [](double x) {
    return Meshed(scene(Model::tez, {4, 4, 1}, {block({x, 1.9, 0}, {9, 9, 0}, resin)}), ex)[{1, 2, 0}].eps_or_mu;
  };
  const auto largest_change = [&](int moves) {
    const auto position = [&](int i) { return 0.9 + 1.2 * i / moves; };
    double largest = 0;
    for (int i = 0; i < moves; ++i)
      largest = std::max(largest, std::abs(eps_or_mu(position(i + 1)) - eps_or_mu(position(i))));
    return largest;
  };
  CHECK(largest_change(1200) < largest_change(120) / 5);  // a jump would not shrink with the move
}

TEST_CASE("a symmetric scene gives symmetric media", "[mesher]") {
  const Polygon diamond{{{-0.7, 0}, {0, -0.7}, {0.7, 0}, {0, 0.7}}};
  Problem problem = scene(Model::tez, {24, 24, 1},
                          {{Ball{{}, 1}, glass},
                           block({-0.85, -0.85, 0}, {0.85, 0.85, 0}, resin),
                           {diamond, glass},
                           block({-0.3, -0.3, 0}, {0.3, 0.3, 0}, pec_material)});
  problem.grid.spacing = {0.1, 0.1, 1};
  problem.grid.origin = {-1.2, -1.2, 0};
  problem.smoothing = GENERATE(true, false);
  const Meshed along_x(problem, ex);
  CHECK(worst_mismatch(along_x, along_x, [](Index3 at) { return Index3{23 - at.x, at.y, 0}; }) < 1e-9);
  CHECK(worst_mismatch(along_x, along_x, [](Index3 at) { return Index3{at.x, 24 - at.y, 0}; }) < 1e-9);
  CHECK(worst_mismatch(along_x, Meshed(problem, ey), [](Index3 at) { return Index3{at.y, at.x, 0}; }) < 1e-9);
  CHECK(along_x.metal_count() == 6 * 7);
}

TEST_CASE("metal is what lies in or on a shape that no later one covers", "[mesher]") {
  const auto metal = [](std::vector<Shape> geometry) {
    return Meshed(scene(Model::tmz, {10, 10, 1}, std::move(geometry)), ez).metal_count();
  };
  const Shape slab = block({2, 2, 0}, {8, 6, 0}, pec_material);
  const Shape sheet = block({5, 1, 0}, {5, 9, 0}, pec_material);
  CHECK(metal({slab}) == 7 * 5);
  CHECK(metal({block({2 + 9e-7, 2 + 2e-6, 0}, {8, 6, 0}, pec_material)}) == 7 * 4);
  CHECK(metal({{Polygon{{{1, 5}, {4, 4.9}, {4, 5.1}}}, pec_material}}) == 4);
  CHECK(metal({slab, block({2, 2, 0}, {8, 6, 0}, glass)}) == 0);
  CHECK(metal({slab, block({0, 6, 0}, {10, 8, 0}, glass)}) == 7 * 5);                   // a substrate on it
  CHECK(metal({slab, block({3, 3, 0}, {7, 5, 0}, vacuum_material)}) == 7 * 5 - 3);      // a cavity
  CHECK(metal({slab, block({4, 2, 0}, {7, 6, 0}, vacuum_material)}) == 7 * 5 - 2 * 5);  // a slot, cut flush
  CHECK(metal({sheet}) == 9);
  CHECK(metal({sheet, block({5, 3, 0}, {5, 6, 0}, vacuum_material)}) == 7);
}

TEST_CASE("metal does not dilute the medium beside it", "[mesher]") {
  Problem problem = scene(Model::tmz, {6, 6, 1}, {block({1.8, 1, 0}, {5, 5, 0}, glass)});
  problem.background = pec_material;
  CHECK(Meshed(problem, ez)[{2, 3, 0}] == Medium{.eps_or_mu = 4, .conductivity = 1});
}

TEST_CASE("a mirror wall sees half of the doubled scene", "[mesher]") {
  const Shape ball{Ball{{0, 3.3, 3.1}, 2.6}, glass};
  const Problem half = scene(Model::maxwell3d, {4, 7, 7}, {ball, block({-9, -9, -9}, {0, 9, 9}, resin)});
  Problem whole = scene(Model::maxwell3d, {8, 7, 7}, {ball});
  whole.grid.origin[0] = -4;
  for (const Component c : {ex, ey, hx}) {
    CHECK(worst_mismatch(Meshed(half, c), Meshed(whole, c), [](Index3 at) { return at + along(0, 4); }) < 1e-12);
  }
}

TEST_CASE("a periodic seam sees both ends of the grid", "[mesher]") {
  const int axis = GENERATE(0, 1);
  Vec3 max{9, 9, 0};
  max[axis] = 2;
  Problem problem = scene(Model::tmz, {5, 5, 1}, {block({-9, -9, 0}, max, glass)});
  problem.grid.walls[axis] = {Wall{WallType::periodic}, Wall{WallType::periodic}};
  for (const int end : {0, 5}) {
    const Index3 at = along(axis, end) + along(1 - axis, 2);
    CHECK(Meshed(problem, ez)[at].eps_or_mu == Approx(smoothed(4, 0.5, 0)));
    CHECK(Meshed(problem, magnetic(axis))[at].eps_or_mu == Approx(smoothed(3, 0.5, 1)));
  }
}

TEST_CASE("a string averages its slowness squared", "[mesher]") {
  Problem problem = scene(Model::wave1d, {1 << 26, 1, 1}, {block({1000.2, 0, 0}, {far_away, 0, 0}, resin)});
  problem.background = glass;
  const Mesher mesher(problem);
  std::vector<MediumRun> runs;
  mesher.row(u, {}, (1 << 26) + 1, runs);
  REQUIRE(runs.size() == 3);
  CHECK(runs[0].count == 1000);
  CHECK(runs[1].medium.eps_or_mu == Approx(0.7 / 4 + 0.3 / 25));
  CHECK(mesher.display_values({{995, 0, 0}, {1003, 1, 1}}, {3, 1, 1}) == std::vector<float>{2, 2, 5});
}

TEST_CASE("without smoothing a sample takes the material at its place", "[mesher]") {
  Problem problem = scene(Model::tmz, {12, 12, 1}, {{Ball{{6, 6, 0}, 5}, glass}});
  problem.smoothing = false;
  CHECK(Meshed(problem, ez).glass_volume() == 81);  // the lattice points in or on a circle of radius 5
}

TEST_CASE("a permittivity map is a grid of boxes", "[mesher]") {
  const Problem map =
      scene(Model::tez, {9, 7, 1}, {pixels({{1.2, 1.1, 0}, {7.2, 5.5, 0}}, {3, 2, 1}, {4, 4, 9, 9, 4, 1})});
  Problem boxes = scene(Model::tez, {9, 7, 1},
                        {block({1.2, 1.1, 0}, {5.2, 5.5, 0}, glass), block({5.2, 1.1, 0}, {7.2, 3.3, 0}, resin),
                         block({1.2, 3.3, 0}, {3.2, 5.5, 0}, resin)});
  boxes.materials[glass].conductivity = 0;
  for (const Component c : {ex, ey}) CHECK(worst_mismatch(Meshed(map, c), Meshed(boxes, c), same_place) < 1e-12);
}

TEST_CASE("a sample's medium does not depend on the row that asks for it", "[mesher]") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  const auto length = [&] { return static_cast<double>(random() % 40) * 0.3 - 1; };
  const auto point = [&] { return Vec3{length(), length() / 2, length() / 2}; };
  const auto material = [&] { return static_cast<int>(random() % 4); };
  Problem problem = scene(Model::maxwell3d, {11, 5, 4},
                          {pixels({{-1, 0.3, 0.4}, {9.1, 4.2, 5}}, {2, 2, 1}, {2, 3, 5, 5}),
                           {Cylinder{point(), 1.7, 9, static_cast<int>(random() % 3)}, material()},
                           block({-far_away, length() / 2, 1}, {length(), 9, 2.2}, material()),
                           {Polygon{{{0, 1.2}, {12, 1.2}, {length(), 3}}, {0.5, 3.3}}, material()},
                           {Ball{point(), 1.4}, material()}});
  problem.smoothing = random() % 4 != 0;
  for (auto& walls : problem.grid.walls) walls.fill({random() % 2 == 0 ? WallType::periodic : WallType::pmc});
  for (const Component c : {ex, ez, hy}) CHECK(Meshed(problem, c).media == Meshed(problem, c, 1).media);
}

}  // namespace
}  // namespace fdtd
