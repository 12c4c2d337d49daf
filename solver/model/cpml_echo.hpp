#pragma once

#include <optional>

#include "solver/model/cpml_grading.hpp"

namespace fdtd {

/// A source as one face of the CPML sees it: a dipole, or a line current along the one closed axis.
struct Radiator {
  int dimensions = 3;  // the axes along which the grid is open
  bool is_line_current = false;
  bool is_magnetic = false;
  double normal_share = 0;  // the square of the dipole's direction along the face's normal
  double distance = 0;      // from the layer's inner face, in its cells
};

Region region_of(const Source& source);

/// A source as if it were all at its centre. A plane wave counts as the dipole that it induces there. Nothing if the
/// source sends the face plane or guided waves instead: a mode, one that runs into a layer, or any in a closed channel.
std::optional<Radiator> radiator_of(const Grid& grid, const Source& source, int axis, int side);

/// The share by which the echo from one face changes the power that a radiator gives off, in a uniform medium.
double power_error(const CpmlGrading& grading, const Radiator& radiator, double cycles_a_step);

}  // namespace fdtd
