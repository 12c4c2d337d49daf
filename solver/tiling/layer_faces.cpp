#include "solver/tiling/layer_faces.hpp"

#include <vector>

namespace fdtd {
namespace {

std::vector<Feature> slabs_of(const Plan& plan, Component c, int axis) {
  std::vector<Feature> slabs;
  for (const Feature& feature : plan.features) {
    if (feature.is_in_layer() && feature.component == c && feature.axis == axis) slabs.push_back(feature);
  }
  return slabs;
}

LayerFace pair_up(const std::array<Feature, 2>& slabs) {
  const Feature& first = slabs[0];
  LayerFace face{first.box.lo[first.axis], first.box.hi[first.axis], first.state};
  face.state.next = slabs[1].state.origin - first.state.origin;
  for (int k = 0; k < LayerFace::profiles; ++k) {
    const Feature& slab = slabs[k / 2];
    face.profile[k] = static_cast<int>(slab.table.nth(slab.effect == Effect::absorb ? k % 2 : 0).offset(slab.box.lo));
  }
  return face;
}

}  // namespace

LayerFaces find_faces(const Plan& plan) {
  LayerFaces faces;
  for (int index = 0; index < face_count; ++index) {
    const Half half = index < faces_per_half ? Half::first : Half::second;
    const int axis = face_axis(index);
    const int nth = index % 2;
    const std::vector<Feature> first = slabs_of(plan, face_component(half, axis, 0), axis);
    const std::vector<Feature> second = slabs_of(plan, face_component(half, axis, 1), axis);
    if (nth >= std::ssize(first)) continue;
    faces.of[index] = pair_up({first[nth], second[nth]});
    if (first[nth].effect == Effect::damp) faces.absorbers |= 1U << index;
  }
  return faces;
}

}  // namespace fdtd
