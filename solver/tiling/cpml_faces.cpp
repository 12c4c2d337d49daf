#include "solver/tiling/cpml_faces.hpp"

#include <vector>

namespace fdtd {
namespace {

std::vector<Feature> slabs_of(const Plan& plan, Component c, int axis) {
  std::vector<Feature> slabs;
  for (const Feature& feature : plan.features) {
    if (feature.effect == Effect::absorb && feature.component == c && feature.axis == axis) slabs.push_back(feature);
  }
  return slabs;
}

CpmlFace pair_up(const Feature& first, const Feature& second) {
  CpmlFace face{.first = first.box.lo[first.axis],
                .end = first.box.hi[first.axis],
                .state = first.state,
                .table = first.table.origin,
                .to_uptake = static_cast<int>(first.table.next),
                .to_second_table = static_cast<int>(second.table.origin - first.table.origin)};
  face.state.next = second.state.origin - first.state.origin;
  return face;
}

}  // namespace

std::array<CpmlFace, face_count> find_faces(const Plan& plan) {
  std::array<CpmlFace, face_count> faces{};
  for (int index = 0; plan.model() == Model::maxwell3d && index < face_count; ++index) {
    const Half half = index < faces_per_half ? Half::first : Half::second;
    const int axis = face_axis(index);
    const int nth = index % 2;
    const std::vector<Feature> first = slabs_of(plan, face_component(half, axis, 0), axis);
    const std::vector<Feature> second = slabs_of(plan, face_component(half, axis, 1), axis);
    if (nth < std::ssize(first)) faces[index] = pair_up(first[nth], second[nth]);
  }
  return faces;
}

unsigned faces_meeting(const std::array<CpmlFace, face_count>& faces, const Box& box) {
  unsigned met = 0;
  for (int index = 0; index < face_count; ++index) {
    const int axis = face_axis(index);
    const CpmlFace& face = faces[index];
    if (std::max(face.first, box.lo[axis]) < std::min(face.end, box.hi[axis])) met |= 1U << index;
  }
  return met;
}

}  // namespace fdtd
