#pragma once

#include "solver/model/problem.hpp"

namespace fdtd {

/// The CPML stretches its axis by s = 1 + sigma / (alpha - i omega). Both rates are per step.
struct CpmlRates {
  double sigma = 0;
  double alpha = 0;
};

/// How the rates of one face of the CPML vary with the depth.
struct CpmlGrading {
  int cells = 0;
  double cell = 0;      // in metres
  double reach = 0;     // the metres that a wave in the face's medium travels in a step
  double crossing = 0;  // the way across the grid
  /// For a face in the near field of the sources, their longest wavelength in its medium; else 0.
  double wavelength = 0;

  /// `depth` runs from 0 on the inner face to 1 at the wall.
  CpmlRates at(double depth) const;
};

/// What lies in one face of the CPML.
struct CpmlMedia {
  double index = 1;     // for which it is tuned
  double contrast = 1;  // the greatest index over the least
};

/// The grading for waves that have left the near field, unless one for the near field does better.
CpmlGrading tuned_grading(const Problem& problem, int axis, int side, const CpmlMedia& media);

}  // namespace fdtd
