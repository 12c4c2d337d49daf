#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/analysis/spectra.hpp"

namespace fdtd {

/// Evenly spaced values of a plane wave's phase a cell along one axis, from `-reach` to `reach` times `step`.
struct PhaseNodes {
  double centre = 0;    // of the surface, in cells; phases count from there
  double cell = 0;      // in metres: the unit of phases and offsets
  bool is_even = true;  // whether all cells of the surface have that size
  double step = 0;
  int reach = 0;

  int count() const { return 2 * reach + 1; }
};

using PhaseLattice = std::array<PhaseNodes, 3>;

/// For each axis, the size of equal cells in which waves would cross a surface's box as fast as they do in its own.
Vec3 typical_cells(const Grid& grid, std::span<const Sheet> sheets);
/// Nodes that are dense enough for a surface, up to these phases a cell.
PhaseLattice phase_lattice(const Grid& grid, std::span<const Sheet> sheets, const Vec3& greatest_phase);

/// The complex values in a table over such nodes; 0 if it is quicker to sum for each of so many waves.
std::int64_t table_values(std::span<const Sheet> sheets, const PhaseLattice& nodes, std::int64_t waves);

/// The sums of a surface's fields at one frequency against plane waves.
///
/// Across a sheet, such a sum is a smooth function of the wave's two phases a cell. A table of it, interpolated by
/// B-splines, gives it to 1e-8 of the sum of the fields' magnitudes, in a time that does not grow with the surface.
class SurfaceTransform {
 public:
  /// Keeps a reference to `sheets`.
  SurfaceTransform(const Grid& grid, std::span<const SheetSpectra> sheets, std::int64_t frequency,
                   const PhaseLattice& nodes, bool with_table);

  /// Each row of the table must be filled before the first sum. Any threads may share that work.
  std::int64_t table_rows() const { return std::ssize(rows_); }
  void fill_row(std::int64_t row);

  /// A sheet's flux, with conj(wave) in the place of H, and in that of E.
  struct SheetSums {
    Complex e;
    Complex h;
  };
  /// For the wave exp(i phase_a_cell . (position - centre)), sheet by sheet.
  void sum_against(const Vec3& phase_a_cell, std::span<SheetSums> sums) const;

  /// One value for each of a sheet's layers of E and H, which alternate half a cell apart.
  using Layers = std::array<Complex, 4>;

 private:
  struct Row {
    std::size_t sheet = 0;
    int node = 0;
  };
  struct Weights {
    std::vector<double> offsets;
    std::vector<double> values;
    bool is_even = true;

    /// Calls `visit(i, values[i] exp(-i phase offsets[i]))`.
    template <class Visit>
    void for_each_factor(double phase, const Visit& visit) const;
  };

  double offset_of(int axis, double position) const;
  Weights weights_along(const Sheet& sheet, int axis, bool for_table) const;
  std::vector<Layers> sum_rows(const SheetSpectra& fields, double phase, bool for_table) const;
  static Layers sum_line(std::span<const Layers> line, const Weights& weights, double phase);

  const Grid& grid_;
  std::span<const SheetSpectra> sheets_;
  std::int64_t frequency_;
  PhaseLattice nodes_;
  std::vector<std::vector<Layers>> tables_;  // [sheet][node across the rows][node along them]
  std::vector<Row> rows_;
};

}  // namespace fdtd
