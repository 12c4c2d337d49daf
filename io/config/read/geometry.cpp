#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/config/limits.hpp"
#include "io/config/read/common.hpp"
#include "io/config/read/files.hpp"

namespace fdtd::config {
namespace {

using ShapeForm = decltype(Shape::form);

BoxShape read_box(const Value& value, const Context& context, int material) {
  const Region region = read_region(value, context);
  if (value.is_sound() && context.knows_model && flat_axes(region, context) > 0 && material != pec_material) {
    value.reject("the box has no thickness, which only pec may lack; give it a positive size along each axis");
  }
  return {region};
}

Ball read_ball(const Value& value, const Context& context) {
  return {read_lengths(value["center"], context), value["radius"].number(dimension::length, Allow::positive)};
}

Cylinder read_cylinder(const Value& value, const Context& context) {
  const auto [center, radius] = read_ball(value, context);
  return {center, radius, value["height"].number(dimension::length, Allow::positive_or_infinite),
          value["axis"].choice("axis").value_or(2)};
}

bool lies_on_one_line(const std::vector<std::array<double, 2>>& points) {
  const auto [x0, y0] = points.front();
  const auto [x1, y1] = std::ranges::max(points, {}, [&](const auto& p) { return std::hypot(p[0] - x0, p[1] - y0); });
  const double tolerance = 1e-14 * ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
  return std::ranges::all_of(
      points, [&](const auto& p) { return std::abs((p[0] - x0) * (y1 - y0) - (p[1] - y0) * (x1 - x0)) <= tolerance; });
}

Polygon read_polygon(const Value& value, const Context& context, int material) {
  Polygon polygon;
  const Value vertices = value["vertices"];
  vertices.require();
  for (const Value& vertex : vertices.list()) {
    polygon.vertices.push_back(read_pair(vertex, dimension::length, Allow::finite));
  }
  if (vertices.is_sound() && (polygon.vertices.size() < 3 || lies_on_one_line(polygon.vertices))) {
    vertices.reject("the polygon has no area; give at least three corners that do not lie on one line");
  }
  if (context.dimensions() < 3) return polygon;
  polygon.z = read_pair(value["z"], dimension::length, Allow::infinite);
  const bool is_metal_sheet = polygon.z[0] == polygon.z[1] && std::isfinite(polygon.z[0]) && material == pec_material;
  if (value["z"].is_sound() && polygon.z[0] >= polygon.z[1] && !is_metal_sheet) {
    value["z"].reject("the first value must be below the second; write [low, high]");
  }
  return polygon;
}

ShapeForm read_mesh(const Value& value, Context& context) {
  const Vec3 scale = read_lengths(value["scale"], context, Allow::positive, Scalar::repeats);
  const Vec3 shift = read_lengths(value["translate"], context);
  const std::vector<Triangle>* stored = read_mesh_file(value["file"], context);
  if (!stored || !count_toward(context.triangles, std::ssize(*stored), limits::triangles, value["file"], "triangles")) {
    return BoxShape{};
  }
  std::vector<Triangle> triangles = *stored;
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) {
      for (int axis = 0; axis < 3; ++axis) corner[axis] = corner[axis] * scale[axis] + shift[axis];
    }
  }
  return SurfaceMesh{std::make_shared<const std::vector<Triangle>>(std::move(triangles))};
}

ShapeForm read_permittivity_map(const Value& value, Context& context, int material) {
  const Region region = has_region(value) ? read_region(value, context) : context.grid().extent();
  const Region space{{-limits::largest, -limits::largest, -limits::largest},
                     {limits::largest, limits::largest, limits::largest}};
  if (value.is_sound() && (flat_axes(region, context) > 0 || !encloses(space, region, context.dimensions()))) {
    value.reject("a map needs a finite, positive size along each axis; leave its place out to fill the grid");
  }
  if (material == pec_material) value["material"].reject("pec has no permittivity to replace; remove this key");

  const SampledArray* epsilon = read_array_file(value["file"], value["dataset"].text(), context);
  if (!epsilon) return BoxShape{};
  const auto [least, greatest] = epsilon->range();
  if (least < limits::smallest || greatest > limits::largest) {
    value["file"].reject(
        fmt::format("the map runs from {:g} to {:g}; a permittivity must be positive and under 1e30", least, greatest));
  }
  return PermittivityMap{region, *epsilon};
}

ShapeForm read_shape_form(const Value& value, std::string_view shape, int material, Context& context) {
  if (shape == "box") return read_box(value, context, material);
  if (shape == "cylinder") return read_cylinder(value, context);
  if (shape == "polygon") return read_polygon(value, context, material);
  if (shape == "mesh") return read_mesh(value, context);
  if (shape == "map") return read_permittivity_map(value, context, material);
  return read_ball(value, context);
}

Shape read_shape(const Value& value, Context& context) {
  const std::string_view shape = value.open_member("shape");
  if (shape.empty()) return {};
  const int material = read_material_name(value["material"], context, shape != "map");
  return {read_shape_form(value, shape, material, context), material, value["wrap"].optional_flag()};
}

}  // namespace

void read_geometry(const Value& config, Context& context) {
  Problem& problem = context.job.problem;
  problem.smoothing = config["smoothing"].flag();
  for (const Value& value : config["geometry"].list(limits::shapes)) {
    Shape shape = read_shape(value, context);
    // A faulty shape keeps its place in the list, where it affects nothing.
    const Shape nowhere{BoxShape{{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}}}};
    if (!value.is_sound()) shape = nowhere;
    problem.geometry.push_back(std::move(shape));
  }
}

}  // namespace fdtd::config
