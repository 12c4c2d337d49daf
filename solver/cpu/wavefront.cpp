#include "solver/cpu/wavefront.hpp"

#include <algorithm>
#include <array>

namespace fdtd {
namespace {

// By the number of dimensions.
constexpr std::array wavefront_depths{0, 64, 16, 4};
// Fewer samples than this do not repay waking a thread.
constexpr std::int64_t samples_per_thread = 16384;

// A string's tile stays in the L1 cache, and the others' trails in the L2 cache. Rows shorter than a few pages
// defeat the processor's prefetcher.
Index3 cache_sized_tile(int dimensions, int sample_bytes, int row_length) {
  if (dimensions == 1) return {6144 / sample_bytes, 1, 1};
  if (dimensions == 2) return {8192 / sample_bytes, 2, 1};
  const int width = std::min(row_length, 4096 / sample_bytes);
  return {width, std::max(12288 / (width * sample_bytes), 4), 1};
}

}  // namespace

Wavefront::Wavefront(const Layout& layout, Model model, Precision precision, int threads)
    : layout_(layout),
      dimensions_(dimensions(model)),
      depth_(std::min(wavefront_depths[dimensions_], layout.max_depth)),
      region_(aligned(layout.reach(depth_), row_alignment)),
      shape_(cache_sized_tile(dimensions_, bytes_of(precision), region_.shape().x)),
      skew_{row_alignment, dimensions_ > 1 ? 1 : 0, dimensions_ > 2 ? 1 : 0} {
  threads_ = static_cast<int>(std::clamp<std::int64_t>(region_.size() / samples_per_thread, 1, threads));
  if (dimensions_ == 1) {
    lag_ = row_alignment;
    skew_.x = 2 * row_alignment;
  } else if (shape_.x >= region_.shape().x && (dimensions_ == 3 || threads_ == 1)) {
    skew_.x = 0;
    shape_.x = region_.shape().x;
  }

  Index3 extent;
  for (int axis = 0; axis < 3; ++axis) extent[axis] = region_.shape()[axis] + skew_[axis] * (depth_ - 1);
  extent.x += lag_;
  if (dimensions_ > 1) {
    // The same number of strips for each thread.
    const int axis = dimensions_ - 2;
    const int count = round_up(ceil_div(extent[axis], shape_[axis]), threads_);
    shape_[axis] = round_up(ceil_div(extent[axis], count), axis == 0 ? row_alignment : 1);
    // Narrow strips get more rows to a tile, to keep the overhead of one small.
    if (dimensions_ == 2) shape_.y = std::max(shape_.y, 4096 / (shape_.x * bytes_of(precision)));
  }
  for (int axis = 0; axis < 3; ++axis) counts_[axis] = ceil_div(extent[axis], shape_[axis]);
  strips_ = dimensions_ > 1 ? counts_[dimensions_ - 2] : std::clamp(depth_ / 8, 1, threads_);
  threads_ = std::min(threads_, strips_);
}

Box Wavefront::extent_of(Part part, int level, Half half) const {
  const int axis = layout_.split_axis;
  const int unit = axis == 0 ? row_alignment : 1;
  const int retreat = unit * (2 * level + (half == Half::first ? 1 : 2));
  const int lower = layout_.has_neighbour(0) ? layout_.local.lo[axis] + retreat : region_.lo[axis];
  const int upper = layout_.has_neighbour(1) ? round_down(layout_.local.hi[axis], unit) - retreat : region_.hi[axis];
  Box box = region_;
  if (part != Part::lower_rim) box.lo[axis] = part == Part::interior ? lower : upper;
  if (part != Part::upper_rim) box.hi[axis] = part == Part::interior ? upper : lower;
  return box;
}

int Wavefront::tiles_per_strip() const {
  return dimensions_ == 1 ? counts_.x : dimensions_ == 2 ? counts_.y : counts_.x * counts_.z;
}

Wavefront::Tile Wavefront::tile(int strip, int index) const {
  const Index3 place = dimensions_ == 1   ? Index3{index, 0, 0}
                       : dimensions_ == 2 ? Index3{strip, index, 0}
                                          : Index3{index / counts_.z, strip, index % counts_.z};
  const Index3 lo = region_.lo + Index3{place.x * shape_.x, place.y * shape_.y, place.z * shape_.z};
  if (dimensions_ > 1) return {{lo, lo + shape_}, 0, depth_};
  return {{lo, lo + shape_}, strip * depth_ / strips_, (strip + 1) * depth_ / strips_};
}

}  // namespace fdtd
