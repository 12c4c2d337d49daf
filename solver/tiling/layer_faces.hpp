#pragma once

#include <array>

#include "solver/plan/plan.hpp"

// The CPML and the absorber of a 3D grid, in the form in which cuda/blocked runs them.
namespace fdtd {

/// Two for each axis, in the order in which they act: six for H, then six for E.
inline constexpr int faces_per_half = 6;
inline constexpr int face_count = 2 * faces_per_half;
FDTD_PORTABLE constexpr int face_axis(int index) { return index % faces_per_half / 2; }
FDTD_PORTABLE constexpr int first_face(Half half, int axis) { return index_of(half) * faces_per_half + 2 * axis; }

/// The first or second component of a face.
FDTD_PORTABLE constexpr Component face_component(Half half, int axis, int which) {
  const int direction = (axis + 1 + which) % 3;
  return half == Half::first ? magnetic(direction) : electric(direction);
}

/// The features of the two components that lie in one face. They share a box, which spans the active samples along the
/// other axes. Acting together, they wait for memory only once.
struct LayerFace {
  /// Each component's decay and uptake, or twice its loss.
  static constexpr int profiles = 4;

  int first = 0;  // the samples along its axis
  int end = 0;
  Strides state;            // `next` leads to the second component's
  int profile[profiles]{};  // the offsets in the plan's tables of those of the first sample
};

/// Those that a plan lacks are empty.
struct LayerFaces {
  std::array<LayerFace, face_count> of{};
  unsigned absorbers = 0;  // one bit each

  /// The offset in the tables of the `k`-th profile at index `i` along the face's axis.
  FDTD_PORTABLE std::int64_t table_offset(int index, int k, int i) const {
    return of[index].profile[k] + std::int64_t{i - of[index].first} * (face_axis(index) == 0 ? 1 : row_alignment);
  }
};

LayerFaces find_faces(const Plan& plan);

}  // namespace fdtd
