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

  /// The interior needs no ghosts from other ranks: it draws back from them with each half of a step, and the two rims
  /// fill in what it leaves.
  enum class Part : std::uint8_t { whole, interior, lower_rim, upper_rim };

  struct Tile {
    Box box;  // at the first step of the pass
    int first_level = 0;
    int end_level = 0;
  };
  Tile tile(int strip, int index) const;

  /// What a tile updates in one half of the `level`-th step of a pass.
  Box at_level(const Tile& tile, int level, Half half, Part part) const {
    const int lag = half == Half::second ? lag_ : 0;
    const Index3 slide{skew_.x * level + lag, skew_.y * level, skew_.z * level};
    const Box box{tile.box.lo - slide, tile.box.hi - slide};
    return intersection(box, part == Part::whole ? region_ : extent_of(part, level, half));
  }

  /// Whether the grid is thick enough to have an interior.
  bool has_interior() const { return !extent_of(Part::interior, depth_, Half::second).empty(); }
  /// All that a part covers in a pass.
  Box outline(Part part) const {
    return part == Part::lower_rim || part == Part::upper_rim ? extent_of(part, depth_, Half::second) : region_;
  }

  /// All that a box of tiles slides over in a pass.
  Box trail(const Box& box) const {
    return {box.lo - Index3{skew_.x * depth_, skew_.y * depth_, skew_.z * depth_}, box.hi};
  }

 private:
  Box extent_of(Part part, int level, Half half) const;

  Layout layout_;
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
