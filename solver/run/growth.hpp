#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/model/grid.hpp"
#include "solver/stepping/stepper.hpp"

// Every medium is passive, so only a CPML can feed the fields once the sources have ended.
namespace fdtd {

struct CpmlWall {
  int axis = 0;
  int side = 0;
};

std::vector<CpmlWall> cpml_walls(const Grid& grid);

/// The factor by which the energy has grown, or 0 if it may be sound. `energies` are taken at steps since the sources
/// ended, each up to a quarter later than the one before, and the last of them now.
double unsound_growth(std::span<const double> energies, double peak_energy, const Grid& grid, Stepper& stepper);

/// The walls whose CPML holds the strongest fields.
std::vector<CpmlWall> strongest_cpml_walls(const Grid& grid, Stepper& stepper);

/// Says that these walls are unstable, and what to do about it.
std::string blame_cpml(std::span<const CpmlWall> walls);

}  // namespace fdtd
