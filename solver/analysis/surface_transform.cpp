#include "solver/analysis/surface_transform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fdtd {
namespace {

using Layers = SurfaceTransform::Layers;

// The error of the interpolation is at most (2 oversampling - 1)^-spline_order.
constexpr int spline_order = 8;
constexpr double oversampling = 6;

// The nodes around a phase, and their weights.
struct SplineStencil {
  int first = 0;  // counted from the lowest node
  int count = 1;
  std::array<double, spline_order> weights{1};
};

// By the recurrence of Cox and de Boor.
SplineStencil stencil_at(const PhaseNodes& nodes, double phase) {
  if (nodes.reach == 0) return {};
  const double below = std::floor(phase / nodes.step);
  const double t = phase / nodes.step - below;
  SplineStencil stencil{static_cast<int>(below) + nodes.reach + 1 - spline_order / 2, spline_order};
  std::array<double, spline_order>& w = stencil.weights;
  for (int degree = 1; degree < spline_order; ++degree) {
    const double share = 1.0 / degree;
    for (int k = degree; k > 0; --k) w[k] = share * ((t + degree - k) * w[k - 1] + (k + 1 - t) * w[k]);
    w[0] *= share * (1 - t);
  }
  return stencil;
}

Layers interpolate(std::span<const Layers> table, int row_length, const SplineStencil& along_row,
                   const SplineStencil& across_rows) {
  constexpr int parts = 2 * std::tuple_size_v<Layers>;
  double sum[parts] = {};
  for (int j = 0; j < across_rows.count; ++j) {
    const Layers* row = &table[std::int64_t{across_rows.first + j} * row_length + along_row.first];
    const auto* values = reinterpret_cast<const double*>(row);
#pragma omp simd
    for (int part = 0; part < parts; ++part) {
      double in_row = 0;
#pragma GCC unroll 8
      for (int i = 0; i < spline_order; ++i) in_row += along_row.weights[i] * values[i * parts + part];
      sum[part] += across_rows.weights[j] * in_row;
    }
  }
  return {{{sum[0], sum[1]}, {sum[2], sum[3]}, {sum[4], sum[5]}, {sum[6], sum[7]}}};
}

// The place of a sheet's lowest layer along its normal, in half cells. E is on the even ones.
int lowest_layer(const Sheet& sheet) { return sheet.products.front().layers.e + sheet.products.front().layers.h; }

Box samples_around(std::span<const Sheet> sheets) {
  Box samples;
  for (const Sheet& sheet : sheets) samples = hull(samples, sheet.samples(sheet.term.e));
  return samples;
}

}  // namespace

// A wave's lag in a cell goes with the cube of its size.
Vec3 typical_cells(const Grid& grid, std::span<const Sheet> sheets) {
  const Box samples = samples_around(sheets);
  Vec3 cells{1, 1, 1};
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const int low = samples.lo[axis];
    const int high = samples.hi[axis];
    double cubes = 0;
    for (int i = low; i < high; ++i) cubes += std::pow(grid.width_at(axis, i + 0.5), 3);
    cells[axis] = grid.equal_cell(axis, low - 1, high).value_or(std::sqrt(cubes / grid.distance(axis, low, high)));
  }
  return cells;
}

PhaseLattice phase_lattice(const Grid& grid, std::span<const Sheet> sheets, const Vec3& greatest_phase) {
  const Box samples = samples_around(sheets);
  const Vec3 cells = typical_cells(grid, sheets);
  PhaseLattice lattice;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const int low = samples.lo[axis];
    const int high = samples.hi[axis];
    const bool is_even = grid.equal_cell(axis, low - 1, high).has_value();
    const double middle = (grid.coordinate_at(axis, low) + grid.coordinate_at(axis, high - 0.5)) / 2;
    const double span = is_even ? high - low : grid.distance(axis, low, high) / cells[axis];
    const double step = 2 * std::numbers::pi / (oversampling * std::max(span, 1.0));
    lattice[axis] = {is_even ? (low + high - 0.5) / 2 : grid.position_of(axis, middle), cells[axis], is_even, step,
                     static_cast<int>(greatest_phase[axis] / step) + 1 + spline_order / 2};
  }
  return lattice;
}

std::int64_t table_values(std::span<const Sheet> sheets, const PhaseLattice& nodes, std::int64_t waves) {
  std::int64_t entries = 0;
  double work_saved = 0;
  for (const Sheet& sheet : sheets) {
    const auto samples = static_cast<double>(sheet.across.box().size());
    const double row_samples = sheet.across.box().shape()[row_axis(sheet)];
    const int rows = nodes[column_axis(sheet)].count();
    const int row_nodes = nodes[row_axis(sheet)].count();
    const double look_up = spline_order * std::min(rows, spline_order) / 4.0;
    entries += std::int64_t{rows} * row_nodes;
    work_saved +=
        static_cast<double>(waves) * (samples + row_samples - look_up) - rows * (samples + row_nodes * row_samples);
  }
  return work_saved > 0 ? entries * std::int64_t{std::tuple_size_v<Layers>} : 0;
}

SurfaceTransform::SurfaceTransform(const Grid& grid, std::span<const SheetSpectra> sheets, std::int64_t frequency,
                                   const PhaseLattice& nodes, bool with_table)
    : grid_(grid), sheets_(sheets), frequency_(frequency), nodes_(nodes) {
  for (std::size_t index = 0; with_table && index < sheets.size(); ++index) {
    const int rows = nodes[column_axis(sheets[index].sheet)].count();
    tables_.emplace_back(std::int64_t{rows} * nodes[row_axis(sheets[index].sheet)].count());
    for (int node = 0; node < rows; ++node) rows_.push_back({index, node});
  }
}

// From the centre.
double SurfaceTransform::offset_of(int axis, double position) const {
  const PhaseNodes& nodes = nodes_[axis];
  return nodes.is_even ? position - nodes.centre : grid_.distance(axis, nodes.centre, position) / nodes.cell;
}

template <class Visit>
void SurfaceTransform::Weights::for_each_factor(double phase, const Visit& visit) const {
  const Complex turn = std::polar(1.0, -phase);
  Complex wave;
  for (int i = 0; i < std::ssize(values); ++i) {
    wave = i > 0 && is_even ? wave * turn : std::polar(1.0, -phase * offsets[i]);
    visit(i, values[i] * wave);
  }
}

// Interpolation scales the term at x by the spline's Fourier transform, sinc^order(step x / 2). A table undoes that.
SurfaceTransform::Weights SurfaceTransform::weights_along(const Sheet& sheet, int axis, bool for_table) const {
  const AxisWeights& across = sheet.across.axes[axis];
  Weights weights{std::vector<double>(across.values.size()), across.values, nodes_[axis].is_even};
  for (int i = 0; i < std::ssize(weights.values); ++i) {
    weights.offsets[i] = offset_of(axis, across.first + i + grid_.shift(sheet.term.e, axis));
    const double angle = for_table ? nodes_[axis].step * weights.offsets[i] / 2 : 0;
    if (angle != 0) weights.values[i] *= std::pow(angle / std::sin(angle), spline_order);
  }
  return weights;
}

std::vector<Layers> SurfaceTransform::sum_rows(const SheetSpectra& fields, double phase, bool for_table) const {
  const Sheet& sheet = fields.sheet;
  const Box face = sheet.across.box();
  const Weights weights = weights_along(sheet, column_axis(sheet), for_table);
  std::vector<Layers> line(face.shape()[row_axis(sheet)]);
  weights.for_each_factor(phase, [&](int row, Complex factor) {
    for (int layer = 0; layer <= std::ssize(sheet.products); ++layer) {
      const int half_cells = lowest_layer(sheet) + layer;
      const Spectrum& spectrum = half_cells % 2 == 0 ? fields.e : fields.h;
      const Complex* values =
          &spectrum.at(frequency_, face.lo + along(column_axis(sheet), row) + along(sheet.normal, half_cells >> 1));
      const std::int64_t stride = spectrum.stride(row_axis(sheet));
      for (std::int64_t i = 0; i < std::ssize(line); ++i) line[i][layer] += factor * values[i * stride];
    }
  });
  return line;
}

Layers SurfaceTransform::sum_line(std::span<const Layers> line, const Weights& weights, double phase) {
  Layers sums{};
  weights.for_each_factor(phase, [&](int i, Complex factor) {
    for (std::size_t layer = 0; layer < sums.size(); ++layer) sums[layer] += factor * line[i][layer];
  });
  return sums;
}

void SurfaceTransform::fill_row(std::int64_t row) {
  const auto [index, node] = rows_[row];
  const Sheet& sheet = sheets_[index].sheet;
  const PhaseNodes& across_rows = nodes_[column_axis(sheet)];
  const PhaseNodes& along_row = nodes_[row_axis(sheet)];
  const std::vector<Layers> line = sum_rows(sheets_[index], (node - across_rows.reach) * across_rows.step, true);
  const Weights weights = weights_along(sheet, row_axis(sheet), true);
  for (int i = 0; i < along_row.count(); ++i) {
    tables_[index][std::int64_t{node} * along_row.count() + i] =
        sum_line(line, weights, (i - along_row.reach) * along_row.step);
  }
}

void SurfaceTransform::sum_against(const Vec3& phase_a_cell, std::span<SheetSums> sums) const {
  std::array<SplineStencil, 3> stencils;
  std::array<Complex, 3> half_turns;
  bool is_tabulated = !tables_.empty();
  for (int axis = 0; axis < grid_.dimensions(); ++axis) {
    const SplineStencil& stencil = stencils[axis] = stencil_at(nodes_[axis], phase_a_cell[axis]);
    is_tabulated = is_tabulated && stencil.first >= 0 && stencil.first + stencil.count <= nodes_[axis].count();
    half_turns[axis] = std::polar(1.0, -phase_a_cell[axis] / 2);
  }

  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    const Sheet& sheet = sheets_[index].sheet;
    const int rows = row_axis(sheet);
    const int columns = column_axis(sheet);
    const Layers layers = is_tabulated
                              ? interpolate(tables_[index], nodes_[rows].count(), stencils[rows], stencils[columns])
                              : sum_line(sum_rows(sheets_[index], phase_a_cell[columns], false),
                                         weights_along(sheet, rows, false), phase_a_cell[rows]);

    // Each product joins two neighbouring layers, and each meets the wave where the other lies.
    const int lowest = lowest_layer(sheet);
    const auto wave_at = [&](int layer) {
      return std::polar(1.0, -phase_a_cell[sheet.normal] * offset_of(sheet.normal, (lowest + layer) / 2.0));
    };
    Complex wave = wave_at(0);
    std::array<Complex, 2> by_parity{};
    for (int k = 0; k < std::ssize(sheet.products); ++k) {
      const double weight = sheet.scale * sheet.products[k].weight;
      by_parity[(lowest + k + 1) & 1] += weight * wave * layers[k + 1];
      wave = nodes_[sheet.normal].is_even ? wave * half_turns[sheet.normal] : wave_at(k + 1);
      by_parity[(lowest + k) & 1] += weight * wave * layers[k];
    }
    sums[index] = {by_parity[0], by_parity[1]};
  }
}

}  // namespace fdtd
