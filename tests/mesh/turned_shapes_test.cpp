#include <numbers>
#include <random>

#include "solver/model/motion.hpp"
#include "tests/mesh/meshed.hpp"

namespace fdtd {
namespace {

using std::numbers::pi;

constexpr Vec3 pivot{6.13, 5.91, 6.07};
const Polygon ell{{{3, 3.2}, {9, 3.2}, {9, 5.5}, {5.4, 5.5}, {5.4, 8.6}, {3, 8.6}}, {4.6, 7.4}};

Problem room_of(std::vector<Shape> shapes) { return scene(Model::maxwell3d, {12, 12, 12}, std::move(shapes)); }

Shape tilted(const Shape& shape, double angle = 0.7, const Vec3& axis = {1, 2, 3}) {
  return moved(shape, rotation(axis, angle, pivot), {{}, {12, 12, 12}}, 3);
}

SampledArray random_values(Index3 shape, int least, int greatest) {
  std::mt19937 random(5);
  auto values = std::make_shared<std::vector<double>>(shape.product());
  for (double& value : *values) value = least + static_cast<int>(random() % (greatest - least + 1));
  return {shape, values};
}

/// Its labels are the materials' indices.
std::vector<Shape> labelled_map(const Region& region, const SampledArray& labels) {
  std::vector<Shape> shapes;
  for (int label = 0; label <= resin; ++label) shapes.push_back({PlacedMap{region, labels, region, label}, label});
  return shapes;
}

TEST_CASE("a turned shape keeps its volume", "[shapes]") {
  // An outline of area A and perimeter P gains P d + 4 d^2 when its sides move by d, if all its angles are right.
  const double area = 6 * 2.3 + 2.4 * 3.1;
  const double reach = 1.4 * std::tan(0.3);
  const std::vector<std::pair<Shape, double>> shapes{
      {block({3, 4, 4.5}, {9, 8, 7}, glass), 60},
      {{Ellipsoid{{4, 2.5, 1.7}, {.origin = pivot}}, glass}, 4 * pi / 3 * 4 * 2.5 * 1.7},
      {{Cylinder{pivot, 2, 7, 0}, glass}, pi * 4 * 7},
      {{Cone{{-3, 3}, {3, 0}, {.origin = pivot}}, glass}, pi * 9 * 6 / 3},
      {{ell, glass}, area * 2.8},
      {{Extrusion{ell, 0.3}, glass}, (area + 4 * reach * reach / 3) * 2.8}};
  for (const auto& [shape, volume] : shapes) {
    for (const double angle : {0.0, 0.7}) {
      CAPTURE(shape.form.index(), angle);
      CHECK(Meshed(room_of({tilted(shape, angle)}), Component::ey).glass_volume() == Approx(volume).epsilon(1e-3));
    }
  }
}

TEST_CASE("each form of one solid gives the same media", "[shapes]") {
  const int material = GENERATE(glass, pec_material);
  const Shape box = block({3, 3.2, 4.6}, {9, 8.6, 7.4}, material);
  const Shape faceted = faceted_block({3, 3.2, 4.6}, {{{6, 0, 0}, {0, 5.4, 0}, {0, 0, 2.8}}}, material);
  const Shape extruded{Polygon{{{3, 3.2}, {9, 3.2}, {9, 8.6}, {3, 8.6}}, {4.6, 7.4}}, material};
  const auto mismatch = [](const Shape& a, const Shape& b) {
    return worst_mismatch(Meshed(room_of({a}), Component::ex), Meshed(room_of({b}), Component::ex), same_place);
  };
  CHECK(mismatch(tilted(box), tilted(faceted)) < 0.02);
  CHECK(mismatch(tilted(box), tilted(extruded)) < 0.02);
  CHECK(mismatch({Ball{pivot, 3.3}, material}, tilted({Ellipsoid{{3.3, 3.3, 3.3}, {.origin = pivot}}, material})) <
        1e-3);
  CHECK(mismatch({Cylinder{pivot, 3, 5, 2}, material}, {Cone{{-2.5, 2.5}, {3, 3}, {.origin = pivot}}, material}) <
        0.02);
  CHECK(std::holds_alternative<BoxShape>(tilted(box, pi / 2, {0, 1, 0}).form));
}

TEST_CASE("sloping walls may meet before the top", "[shapes]") {
  // A ridge 2 wide at half height, with walls at 45 degrees, ends 1 above that. It is 8 wide at its foot.
  const Polygon ridge{{{-20, 5}, {30, 5}, {30, 7}, {-20, 7}}, {2, 8}};
  CHECK(Meshed(room_of({{Extrusion{ridge, pi / 4}, glass}}), Component::ex).glass_volume() ==
        Approx(12 * 16).epsilon(1e-3));
  const Meshed metal(room_of({{Extrusion{ridge, pi / 4}, pec_material}}), Component::ex);
  CHECK(metal[{3, 6, 5}].is_pec);
  for (int y = 0; y <= 12; ++y) CHECK_FALSE(metal[{3, y, 7}].is_pec);
}

TEST_CASE("a map of materials is a box for each pixel", "[shapes]") {
  const Region region{{0.6, 1.3, -1}, {7.5, 5.3, 4.2}};
  const SampledArray labels = random_values({5, 4, 3}, -1, resin);
  const Shape below = GENERATE(block({-9, -9, -9}, {20, 20, 20}, resin), Shape{Ball{{4, 3, 2}, 2}, glass});
  Problem map = scene(Model::maxwell3d, {8, 6, 4}, {below});
  map.grid.walls[2].fill({WallType::pmc});
  Problem boxes = map;
  std::ranges::copy(labelled_map(region, labels), std::back_inserter(map.geometry));
  const Box pixels{{}, labels.shape};
  for_each_sample(pixels, [&](Index3 at) {
    Region pixel;
    for (int axis = 0; axis < 3; ++axis) {
      pixel.min[axis] = std::lerp(region.min[axis], region.max[axis], 1.0 * at[axis] / labels.shape[axis]);
      pixel.max[axis] = std::lerp(region.min[axis], region.max[axis], (at[axis] + 1.0) / labels.shape[axis]);
    }
    const double label = (*labels.values)[pixels.offset(at)];
    if (label >= 0) boxes.geometry.push_back({BoxShape{pixel}, static_cast<int>(label)});
  });
  const double tolerance = std::holds_alternative<Ball>(below.form) ? 0.02 : 1e-9;  // its rays depend on the faces near
  for (const Component c : {Component::ex, Component::ez, Component::hy}) {
    CHECK(worst_mismatch(Meshed(map, c), Meshed(boxes, c), same_place) < tolerance);
  }
}

TEST_CASE("no turned shape or map makes a sample depend on its row", "[shapes]") {
  const unsigned seed = GENERATE(range(0U, 8U));
  std::mt19937 random(seed);
  const auto material = [&] { return static_cast<int>(random() % 4); };
  const auto turned = [&](const Shape& shape) {
    const Vec3 axis = seed % 2 == 0 ? vectors::unit_vector(static_cast<int>(random() % 3)) : Vec3{3, 1, 2};
    return translated(tilted(shape, static_cast<double>(random() % 8) * pi / 6, axis), {0, -4, -4});
  };
  const Region all{{-1, -1, -1}, {14, 6, 5}};
  std::vector<Shape> shapes{{PermittivityMap{all, random_values({seed < 4 ? 20 : 3, 5, 4}, 1, 5)}}};
  if (seed % 4 < 2)
    std::ranges::copy(labelled_map(all, random_values({4, 3, 2}, -1, resin)), std::back_inserter(shapes));
  const std::vector<Shape> solids{block({-far_away, 5, 5.5}, {far_away, 6.3, 7}, material()),
                                  {Extrusion{ell, 0.2}, material()},
                                  {Cone{{-3, 3}, {0.4, 1.5}, {.origin = pivot}}, material()},
                                  {Ellipsoid{{3, 1, 0.7}, {.origin = pivot}}, material()}};
  shapes.push_back(turned(solids[seed % 4]));
  Problem problem = scene(Model::maxwell3d, {12, 4, 3}, shapes);
  problem.smoothing = seed != 5;
  for (auto& walls : problem.grid.walls) walls.fill({random() % 2 == 0 ? WallType::periodic : WallType::pmc});
  for (const Component c : {Component::ex, Component::ez})
    CHECK(Meshed(problem, c).media == Meshed(problem, c, 1).media);
}

TEST_CASE("a material that is not smoothed is a staircase, and the others are not", "[shapes]") {
  Problem problem = scene(Model::tmz, {24, 12, 1}, {{Ball{{6, 6, 0}, 5}, glass}, {Ball{{18, 6, 0}, 4.5}, resin}});
  problem.materials[glass].smoothing = false;
  const Meshed meshed(problem, Component::ez);
  CHECK(meshed.glass_volume() == 81);  // the lattice points in or on a circle of radius 5
  CHECK(meshed[{21, 9, 0}].eps_or_mu > 1.5);
  CHECK(meshed[{21, 9, 0}].eps_or_mu < 8.5);
}

}  // namespace
}  // namespace fdtd
