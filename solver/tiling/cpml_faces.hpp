#pragma once

#include <array>
#include <cstdint>

#include "solver/plan/plan.hpp"

// The CPML of a 3D grid, in the form in which cuda/blocked runs it.
namespace fdtd {

/// Two for each axis, in the order in which they act: six for H, then six for E.
inline constexpr int faces_per_half = 6;
inline constexpr int face_count = 2 * faces_per_half;
FDTD_PORTABLE constexpr int face_axis(int index) { return index % faces_per_half / 2; }

/// The absorb features of the two components that lie in one face. They share a box, which spans the active samples
/// along the other axes. Acting together, they wait for memory only once.
struct CpmlFace {
  int first = 0;  // the samples along its axis
  int end = 0;
  Strides state;           // `next` leads to the second component's
  std::int64_t table = 0;  // the offset that the first component's decay has at index 0
  int to_uptake = 0;       // from a decay
  int to_second_table = 0;
};

/// The first or second component of a face.
FDTD_PORTABLE constexpr Component face_component(Half half, int axis, int which) {
  const int direction = (axis + 1 + which) % 3;
  return half == Half::first ? magnetic(direction) : electric(direction);
}

/// Those that a plan lacks are empty.
std::array<CpmlFace, face_count> find_faces(const Plan& plan);

/// The faces that meet a box, one bit each.
unsigned faces_meeting(const std::array<CpmlFace, face_count>& faces, const Box& box);

}  // namespace fdtd
