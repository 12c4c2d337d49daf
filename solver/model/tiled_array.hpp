#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "solver/core/box.hpp"

namespace fdtd {

/// An array that stays in its file, of which only the tiles that were read last are in memory. Threads may share it.
/// A *layer* is the tiles side by side across its slowest axis, or across y if it is thin along z.
class TiledArray {
 public:
  /// It keeps this many values or two layers, whichever is more. So a smaller array gains nothing by being tiled.
  static constexpr std::int64_t least_kept = 1 << 20;

  struct Source {
    std::string name;  // for messages
    Index3 shape;
    Index3 chunk{1, 1, 1};                                // the least that the file gives at once
    std::function<std::vector<double>(const Box&)> read;  // x fastest; threads may call it
  };

  /// Reads all values once, and shows them to `inspect` in order, a few tiles at a time.
  TiledArray(Source source, const std::function<void(std::span<const double>)>& inspect);

  double least() const { return least_; }
  double greatest() const { return greatest_; }

  /// One or more values along x from `at`, valid until this thread's next call on any array.
  /// Throws RunError if the file no longer holds what it did.
  std::span<const double> row_from(Index3 at) const;

  /// Keeps enough tiles for a reader that works on this much of the array at a time.
  void make_room_for(Index3 window) const;

 private:
  struct Tile {
    std::uint64_t array = 0;
    Box box;
    std::vector<double> values;
  };

  Box box_of(Index3 tile) const;
  std::shared_ptr<const Tile> fetch(Index3 at) const;

  Source source_;
  std::uint64_t serial_;  // tells arrays apart, which an address would not once it is reused
  Index3 tile_shape_;
  int layer_axis_;
  Box tiles_;
  std::vector<std::size_t> checksums_;
  double least_;
  double greatest_;

  mutable std::mutex mutex_;
  mutable std::int64_t capacity_;
  mutable std::vector<std::shared_ptr<const Tile>> kept_;  // by tile
  mutable std::deque<std::int64_t> oldest_first_;
};

}  // namespace fdtd
