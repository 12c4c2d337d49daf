#pragma once

#include <vector>

#include "solver/mesh/scene.hpp"

namespace fdtd::mesh {

/// Finds a barrier on short, straight ways between the points of the lattice. These are counted in half cells above
/// node 0, so that every sample of E and of H is one.
class BarrierProbe {
 public:
  /// What a way meets first. Lengths are shares of the way.
  struct Hit {
    double distance = infinity;  // to the barrier
    bool is_plate = false;       // whether it lies wholly on the way, between parallel faces, and nearer the start

    bool is_found() const { return distance != infinity; }
  };

  BarrierProbe(const Scene& scene, Barrier barrier) : scene_(scene), barrier_(barrier) {}

  /// The way of `steps` half cells, of either sign, along an axis. It lies within the grid.
  Hit look(Index3 from, int axis, int steps);

 private:
  /// A part of a ray that is in the barrier, with the normals of its ends. A sheet's has no length.
  struct Stretch {
    double low = -infinity;
    double high = infinity;
    Vec3 low_normal{};
    Vec3 high_normal{};
  };

  Vec3 point_at(Index3 half_cells) const;
  void cast(const Region& way, int axis);
  void find_stretches(std::vector<Crossing>& crossings, Vec3 point);
  bool is_inside() const;

  const Scene& scene_;
  Barrier barrier_;
  std::vector<const Layer*> near_;
  std::vector<const Layer*> visible_;
  std::vector<int> crossed_;  // for each visible layer, 1 while the ray is in it
  std::vector<Stretch> stretches_;
  Rays rays_;
};

}  // namespace fdtd::mesh
