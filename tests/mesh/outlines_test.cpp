#include <ctime>
#include <random>

#include "solver/core/errors.hpp"
#include "solver/mesh/first_release.hpp"
#include "tests/mesh/meshed.hpp"

namespace fdtd {
namespace {

using enum Component;

std::vector<Triangle> brick(Vec3 min, Vec3 max) {
  const Shape shape =
      faceted_block(min, {{{max[0] - min[0], 0, 0}, {0, max[1] - min[1], 0}, {0, 0, max[2] - min[2]}}}, 0);
  return *std::get<SurfaceMesh>(shape.form).triangles;
}

std::vector<Triangle> inside_out(std::vector<Triangle> triangles) {
  for (Triangle& triangle : triangles) std::swap(triangle[0], triangle[1]);
  return triangles;
}

Shape one_file(const std::vector<std::vector<Triangle>>& bodies, int material, bool shuffled = false) {
  auto triangles = std::make_shared<std::vector<Triangle>>();
  for (const auto& body : bodies) triangles->insert(triangles->end(), body.begin(), body.end());
  if (shuffled) std::ranges::shuffle(*triangles, std::mt19937(5));
  return {SurfaceMesh{triangles}, material};
}

/// The largest difference between the media of two scenes, over all components of E.
double mismatch(const Problem& a, const Problem& b) {
  double worst = 0;
  for (const Component c : components(a.grid.model)) {
    if (is_electric(c)) worst = std::max(worst, worst_mismatch(Meshed(a, c), Meshed(b, c), same_place));
  }
  return worst;
}

Problem cube_of(std::vector<Shape> shapes) { return scene(Model::maxwell3d, {10, 10, 10}, std::move(shapes)); }

TEST_CASE("the bodies of a surface mesh fill their union", "[bodies]") {
  const int material = GENERATE(glass, pec_material);
  const Region bar{{1, 3, 3.25}, {9, 6, 6}};
  const auto [other, may_shuffle] = GENERATE(table<Region, bool>({
      {{{3.25, 1, 2}, {6, 9, 7.75}}, true},  // crossing
      {{{1, 3, 3.25}, {9, 6, 6}}, true},     // repeated
      {{{1, 3, 3.25}, {4, 9, 6}}, true},     // sharing an edge
      {{{1, 6, 3.25}, {9, 8, 6}}, true},     // face to face
      {{{1, 3, 3.25}, {5, 6, 6}}, false},    // within it, and sharing a face
  }));
  const bool shuffled = GENERATE(false, true) && may_shuffle;
  const Shape file = one_file({brick(bar.min, bar.max), brick(other.min, other.max)}, material, shuffled);
  CAPTURE(other.min, other.max, shuffled, material);
  CHECK(mismatch(cube_of({file}), cube_of({{BoxShape{bar}, material}, {BoxShape{other}, material}})) < 1e-12);
}

TEST_CASE("a body inside another is a hollow, whichever way it faces", "[bodies]") {
  const int material = GENERATE(glass, pec_material);
  const auto cube = [](double low) { return brick({low, low, low}, {10 - low, 10 - low, 10 - low}); };
  const auto box = [](double low, int filling) {
    return block({low, low, low}, {10 - low, 10 - low, 10 - low}, filling);
  };
  const auto hollow = GENERATE(false, true) ? inside_out(cube(2.25)) : cube(2.25);
  const auto probe = brick({0.25, 3, 3}, {3, 5, 5});
  const Problem expected = cube_of(
      {box(1, material), box(2.25, vacuum_material), box(4, material), block({0.25, 3, 3}, {3, 5, 5}, material)});
  CHECK(mismatch(cube_of({one_file({hollow, cube(4), cube(1), probe}, material)}), expected) < 1e-12);
  CHECK(mismatch(cube_of({one_file({cube(1), hollow, cube(4), probe, cube(1), hollow}, material)}), expected) < 1e-12);
}

TEST_CASE("a bore that faces inward is open at its ends", "[bodies]") {
  const int material = GENERATE(glass, pec_material);
  const Shape tube = one_file({brick({1, 1, 2}, {9, 9, 7.25}), inside_out(brick({3, 3, 2}, {7, 7, 7.25}))}, material);
  const Problem expected =
      cube_of({block({1, 1, 2}, {9, 9, 7.25}, material), block({3, 3, 2}, {7, 7, 7.25}, vacuum_material)});
  CHECK(mismatch(cube_of({tube}), expected) < 1e-12);
}

TEST_CASE("a cut line encloses nothing", "[outlines]") {
  const Model model = GENERATE(Model::tmz, Model::tez, Model::maxwell3d);
  const int material = GENERATE(glass, pec_material);
  const auto drawn = [&](std::vector<Shape> shapes) {
    return scene(model, {14, 12, model == Model::maxwell3d ? 3 : 1}, std::move(shapes));
  };
  const auto polygon = [&](std::vector<std::array<double, 2>> vertices) {
    return drawn({{Polygon{std::move(vertices), {1, 2}}, material}});
  };
  const Problem pads = drawn({block({1, 1, 1}, {4, 4, 2}, material), block({10, 7, 1}, {13, 10, 2}, material)});
  // Slanted, with a vertex on the way out that the way back lacks.
  CHECK(
      mismatch(
          polygon({{1, 1}, {4, 1}, {4, 4}, {6.2, 5.1}, {10, 7}, {13, 7}, {13, 10}, {10, 10}, {10, 7}, {4, 4}, {1, 4}}),
          pads) < 1e-12);
  // The way out runs on along a side of each pad.
  const Problem level = drawn({block({1, 1, 1}, {4, 4, 2}, material), block({10, 4, 1}, {13, 7, 2}, material)});
  CHECK(mismatch(polygon({{1, 1}, {4, 1}, {4, 4}, {13, 4}, {13, 7}, {10, 7}, {10, 4}, {1, 4}}), level) < 1e-12);
  const Problem frame = drawn({block({1, 1, 1}, {12, 11, 2}, material), block({4, 4, 1}, {9, 8, 2}, vacuum_material)});
  CHECK(mismatch(polygon({{1, 1}, {12, 1}, {12, 11}, {1, 11}, {1, 1}, {4, 4}, {4, 8}, {9, 8}, {9, 4}, {4, 4}}), frame) <
        1e-12);
}

/// Teeth along y, of a pitch of 2.3 cells.
Polygon comb(int teeth) {
  Polygon polygon{.vertices = {{1, 1}}, .z = {0.7, 2.2}};
  for (int k = 0; k < teeth; ++k) {
    const double x = 1 + 2.3 * k;
    polygon.vertices.insert(polygon.vertices.end(), {{x, 6.2}, {x + 1.2, 6.2}, {x + 1.2, 2.4}, {x + 2.3, 2.4}});
  }
  polygon.vertices.push_back({polygon.vertices.back()[0], 1});
  return polygon;
}

/// The same comb as one body.
Shape faceted_comb(int teeth) {
  auto triangles = std::make_shared<std::vector<Triangle>>();
  const auto quad = [&](Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    triangles->insert(triangles->end(), {{a, b, c}, {a, c, d}});
  };
  const auto wall = [&](double x0, double y0, double x1, double y1) {
    quad({x0, y0, 0.7}, {x1, y1, 0.7}, {x1, y1, 2.2}, {x0, y0, 2.2});
  };
  const auto caps = [&](double x0, double y0, double x1, double y1) {
    for (const double z : {0.7, 2.2}) quad({x0, y0, z}, {x1, y0, z}, {x1, y1, z}, {x0, y1, z});
  };
  const auto edge = [](int i) { return 1 + 2.3 * std::floor(i / 2.0) + 1.2 * (i % 2); };
  for (int i = 0; i < 2 * teeth; ++i) {
    const double top = i % 2 == 0 ? 6.2 : 2.4;
    caps(edge(i), 1, edge(i + 1), 2.4);
    if (i % 2 == 0) caps(edge(i), 2.4, edge(i + 1), top);
    wall(edge(i), 1, edge(i + 1), 1);
    wall(edge(i), top, edge(i + 1), top);
    wall(edge(i), 2.4, edge(i), 6.2);
  }
  for (const int end : {0, 2 * teeth}) wall(edge(end), 1, edge(end), 2.4);
  return {SurfaceMesh{triangles}, glass};
}

Problem comb_scene(int teeth, bool is_faceted) {
  return scene(Model::maxwell3d, {teeth * 23 / 10 + 3, 8, 3},
               {is_faceted ? faceted_comb(teeth) : Shape{comb(teeth), glass}});
}

TEST_CASE("a comb is its teeth", "[outlines]") {
  const Problem drawn = comb_scene(60, GENERATE(false, true));
  Problem boxes = drawn;
  boxes.geometry = {block({1, 1, 0.7}, {1 + 2.3 * 60, 2.4, 2.2}, glass)};
  for (int k = 0; k < 60; ++k) boxes.geometry.push_back(block({1 + 2.3 * k, 1, 0.7}, {2.2 + 2.3 * k, 6.2, 2.2}, glass));
  CHECK(mismatch(drawn, boxes) < 1e-9);
}

TEST_CASE("meshing a comb takes time in proportion to its teeth", "[outlines]") {
  const bool is_faceted = GENERATE(false, true);
  const auto cpu_time = [&](int teeth) {
    const Problem problem = comb_scene(teeth, is_faceted);
    const std::clock_t start = std::clock();
    const Meshed meshed(problem, ex);
    return static_cast<double>(std::clock() - start);
  };
  CHECK(cpu_time(1600) < 16 * 4 * cpu_time(100));  // the square would be 16 * 16
}

TEST_CASE("a shape that wraps is the same as one clear of the seams", "[wrap]") {
  const int material = GENERATE(glass, pec_material);
  const auto values = std::make_shared<std::vector<double>>(std::vector<double>{2, 3, 4, 5});
  const std::vector<Shape> shapes{{Ball{{4.1, 3.8, 4.3}, 2.6}, material},
                                  block({2.2, 3, 1.7}, {6, 5.3, 6.1}, material),
                                  block({-far_away, 3, 4.3}, {far_away, 5.3, 4.3}, material),
                                  {Cylinder{{4.1, 3.8, 4.3}, 2.1, 4.5, 1}, material},
                                  {Polygon{{{1.2, 2.1}, {6.7, 3.3}, {3.1, 6.4}}, {2.2, 5.9}}, material},
                                  faceted_block({4, 1.1, 4.2}, {{{1, 2, 2}, {2, 1, -2}, {-2, 2, -1}}}, material),
                                  {PermittivityMap{{{2.2, 3, 1.7}, {6, 5.3, 6.1}}, {{2, 2, 1}, values}}}};
  for (const Shape& shape : shapes) {
    Problem clear = scene(Model::maxwell3d, {8, 8, 8}, {shape});
    for (auto& walls : clear.grid.walls) walls.fill({WallType::periodic});
    Problem wrapped = clear;
    wrapped.geometry[0] = translated(shape, {4, -4, 20});
    wrapped.geometry[0].wrap = true;
    const auto half_a_period_on = [](Index3 at) { return Index3{(at.x + 4) % 8, (at.y + 4) % 8, (at.z + 4) % 8}; };
    CAPTURE(shape.form.index(), material);
    const Meshed expected(clear, ey);
    const Meshed meshed(wrapped, ey);
    // The halves of a cell on a seam have rays of their own, which sample a slanted edge a little differently.
    const double tolerance = std::holds_alternative<SurfaceMesh>(shape.form) ? 0.03 : 1e-9;
    CHECK(worst_mismatch(meshed, expected, half_a_period_on) < tolerance);
  }
}

TEST_CASE("a shape that would wrap without end is refused", "[wrap]") {
  Problem problem = scene(Model::tmz, {8, 8, 1}, {{Ball{{}, 1e6}, glass, true}});
  problem.grid.walls[0].fill({WallType::periodic});
  CHECK_THROWS_AS(Mesher(problem), InputError);
}

TEST_CASE("media differ from the first release's only where a rule was corrected", "[first release]") {
  const auto differ = [](Model model, std::vector<Shape> shapes) {
    Problem problem = scene(model, {10, 10, model == Model::maxwell3d ? 10 : 1}, std::move(shapes));
    problem.sources.push_back({CurrentSource{}, SineWave{1e10}});
    return media_differ_from_first_release(problem);
  };
  const Shape post{Ball{{5.1, 4.8, 0}, 3.3}, glass};
  CHECK(differ(Model::tez, {post}));
  CHECK_FALSE(differ(Model::tmz, {post}));
  CHECK_FALSE(differ(Model::tez, {block({2, 2, 0}, {7, 6, 0}, glass)}));
  CHECK_FALSE(differ(Model::tez, {{post.form, pec_material}}));
  CHECK(differ(Model::tez, {{post.form, pec_material}, {Ball{{5.1, 4.8, 0}, 3}, vacuum_material}}));
  CHECK(differ(Model::tmz, {{Polygon{{{1, 1}, {4, 1}, {4, 4}, {8, 4}, {1, 4}}}, pec_material}}));
  CHECK(differ(Model::maxwell3d, {one_file({brick({1, 1, 1}, {5, 5, 5}), brick({3, 3, 3}, {8, 8, 8})}, glass)}));
  CHECK_FALSE(differ(Model::maxwell3d, {one_file({brick({1, 1, 1}, {9, 9, 9}), brick({3, 3, 3}, {6, 6, 6})}, glass)}));
}

}  // namespace
}  // namespace fdtd
