#include "solver/mesh/point.hpp"

#include <algorithm>

namespace fdtd::mesh {
namespace {

/// The points that differ from a sample only by rounding.
Region speck(const Place& place, const Vec3& spacing) {
  Region region;
  for (int axis = 0; axis < 3; ++axis) {
    region.min[axis] = place.centre[axis] - cell_tolerance * spacing[axis];
    region.max[axis] = place.centre[axis] + cell_tolerance * spacing[axis];
  }
  return region;
}

/// At a wall, only its inner face.
Region speck_in_grid(const Place& place, const Vec3& spacing) {
  Region region = speck(place, spacing);
  for (int axis = 0; axis < 3; ++axis) {
    if (place.spans[axis].lo == 0) region.min[axis] = region.max[axis];
    if (place.spans[axis].hi == 0) region.max[axis] = region.min[axis];
  }
  return region;
}

constexpr unsigned all_corners = 0xFF;

/// One bit for each corner of `region` that the layer holds.
unsigned corners_in(const Layer& layer, const Region& region) {
  unsigned corners = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    if (layer.solid->contains(corner_of(region, corner))) corners |= 1U << corner;
  }
  return corners;
}

// A sample on a surface stays metal while metal is left on any side of it. So the walls of a cavity cut from a block
// are metal, and the mouth of a slot cut flush with the block is not.
bool is_in_barrier_at(Stack stack, const Place& place, const Vec3& spacing, Barrier barrier) {
  const Region around = speck(place, spacing);
  const Region sides = speck_in_grid(place, spacing);
  unsigned covered = 0;
  for (const Layer* layer : stack) {
    if (layer->solid->cover(around) == Cover::none) continue;
    const unsigned corners = corners_in(*layer, sides);
    const bool is_sharp = corners == 0;  // a tip, or a sheet between the corners
    if (layer->*barrier && ((is_sharp ? all_corners : corners) & ~covered) != 0) return true;
    if (!(layer->*barrier)) covered |= corners;
  }
  return false;
}

}  // namespace

bool is_in_barrier(Stack stack, std::span<const Place> places, const Vec3& spacing, Barrier barrier) {
  return std::ranges::any_of(stack, barrier) && std::ranges::any_of(places, [&](const Place& place) {
           return is_in_barrier_at(stack, place, spacing, barrier);
         });
}

Medium medium_at_point(Stack stack, std::span<const Place> places, const Vec3& spacing, Component c) {
  for (const Layer* layer : stack) {
    for (const Place& place : places) {
      const Region region = speck_in_grid(place, spacing);
      const Cover cover = layer->solid->cover(region);
      if (cover == Cover::none || (layer->is_pec && cover != Cover::full)) continue;
      return layer->medium(c, region.max);
    }
  }
  return stack.back()->medium(c, places.front().centre);
}

}  // namespace fdtd::mesh
