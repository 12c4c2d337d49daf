#pragma once

#include <vector>

#include "solver/mesh/barrier_probe.hpp"

namespace fdtd::mesh {

/// The samples from `lo` up to but not including `hi` of a row.
struct RowPart {
  int lo = 0;
  int hi = 0;
};

/// Finds the E samples that must stand in for a barrier that is too thin to hold them.
///
/// A field passes from one E sample to another through the H sample that both border. If a barrier lies on that way
/// and holds neither, the nearer of them closes it. That is so only if the barrier is a plate there, or if no detour
/// of a cell and a half leads round it: the cap or corner of a thick body keeps its staircase.
class ThinBarrier {
 public:
  ThinBarrier(const Scene& scene, Barrier barrier, Component c);

  /// The samples that close a way, in order, among `count` along x from `first`.
  std::vector<RowPart> closing_samples(Index3 first, int count);

 private:
  void search(RowPart part);
  Region around(RowPart part, double along_field, double across_field) const;
  Cover barrier_cover(const Region& region);
  bool closes_a_way(int x);
  bool closes_a_way_from(Index3 sample);
  bool reaches_all(Index3 start, std::vector<Index3>& goals);
  bool is_open(Index3 from, int axis, int step);

  const Scene& scene_;
  const Grid& grid_;
  Barrier barrier_;
  Component c_;
  Index3 row_;
  BarrierProbe probe_;
  std::vector<RowPart> found_;
  std::vector<const Layer*> near_;
  std::vector<const Layer*> visible_;
};

}  // namespace fdtd::mesh
