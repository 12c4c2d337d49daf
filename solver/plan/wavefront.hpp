#pragma once

#include "solver/physics/yee.hpp"
#include "solver/plan/layout.hpp"

namespace fdtd {

/// A skewed tiling of space and time, for updates in place.
///
/// A tile takes all the steps of a pass while its samples are in the cache. With each step it slides toward the lower
/// indices by at least the reach of the stencil, so it reads only what it or an earlier tile has just written, and
/// nothing is computed twice. Tiles form *strips*, one thread to a strip at a time: tile k of a strip may run once
/// tile k of the strip before is done. A string has no second axis to cut, so its strips share out the steps instead.
class Wavefront {
 public:
  Wavefront(const Layout& layout, Model model, Precision precision, int threads);

  int depth() const { return depth_; }
  int threads() const { return threads_; }
  int strips() const { return strips_; }
  int tiles_per_strip() const;

  struct Tile {
    Box box;  // at the first step of the pass
    int first_level = 0;
    int end_level = 0;
  };
  Tile tile(int strip, int index) const;

  /// What a tile updates in one half of the `level`-th step of a pass.
  Box at_level(const Tile& tile, int level, Half half) const {
    const int lag = half == Half::second ? lag_ : 0;
    const Index3 slide{skew_.x * level + lag, skew_.y * level, skew_.z * level};
    return intersection(region_, {tile.box.lo - slide, tile.box.hi - slide});
  }

  /// All that a box of tiles slides over in a pass.
  Box trail(const Box& box) const {
    return {box.lo - Index3{skew_.x * depth_, skew_.y * depth_, skew_.z * depth_}, box.hi};
  }

 private:
  int dimensions_;
  int depth_;
  int threads_ = 1;
  int strips_ = 1;
  Box region_;
  Index3 shape_;
  Index3 counts_;
  Index3 skew_;
  int lag_ = 0;  // u trails v, whose update reads u on both sides
};

}  // namespace fdtd
