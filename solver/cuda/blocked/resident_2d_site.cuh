#pragma once

#include "solver/cuda/blocked/tile_2d_site.cuh"
#include "solver/cuda/blocked/tile_queue.cuh"
#include "solver/tiling/resident_tiling.hpp"

// How the threads of a resident 2D tile hold it.
namespace fdtd {

/// A `ResidentTiling` in the GPU's memory.
template <class Real>
struct ResidentGrid {
  const ResidentTile* tiles = nullptr;
  const ResidentThread* threads = nullptr;
  const Real* profiles = nullptr;
  const Contact* contacts = nullptr;
  const GhostCopy* ghosts = nullptr;
  LossView<Real> losses;
  decltype(ResidentTiling::cpml) cpml{};
  Box region;  // see `tiled_region`; all else reads as 0
  Index3 tile_size;
  int depth = 1;
};

template <class Real>
using ResidentKernel = void (*)(Pass<Real>, ResidentGrid<Real>);

/// Each model's is in a file of its own, since they are slow to compile.
template <Model M, class Real>
ResidentKernel<Real> resident_kernel_2d(int rows, bool is_graded);

/// The start of a block's shared memory; see `resident_edge_packs`.
template <class Real, int Rows>
struct Resident2dShared {
  using Value = GpuPack<Real>;
  static constexpr int nobody = resident_threads;  // the thread beyond a tile

  Value edge_rows[2][resident_threads + Value::width];      // [half][thread]
  Real row_ends[2][Rows][resident_threads + Value::width];  // [half][row][thread]
  Value gains[3][Rows][resident_threads];                   // only those that the plan has
};

template <class Real, int Rows>
struct Resident2dRegisters {
  using Value = GpuPack<Real>;

  Value fields[3][Rows];
  // What this half of a step needs from other threads: a row along y, and a sample along x for each row.
  Value beyond;
  Real beside[Rows];
};

template <Model M, class Real, int Rows>
struct Resident2dSite {
  using Value = GpuPack<Real>;

  const Pass<Real>& pass;
  Resident2dRegisters<Real, Rows>& registers;
  const Value* first_gain;
  bool mu_varies;
  int row = 0;

  __device__ Value field(Component c) const { return registers.fields[slot_of(M, c)][row]; }
  __device__ void set(Component c, const Value& value) { registers.fields[slot_of(M, c)][row] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    if (axis == 0) return field(c).shifted(direction, registers.beside[row]);
    const int next = row + direction;
    if (next < 0 || next == Rows) return registers.beyond;
    return registers.fields[slot_of(M, c)][next];
  }

  __device__ Value gain(Component c) const {
    if (is_electric(c) || mu_varies) return first_gain[(gain_slot(M, c) * Rows + row) * resident_threads];
    return Value::all(pass.uniform_gains[index_of(c)]);
  }
};

}  // namespace fdtd
