#include "solver/model/tiled_array.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string_view>

#include "solver/core/errors.hpp"

namespace fdtd {
namespace {

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> count = 0;
  return ++count;
}

int slowest_axis_of(Index3 shape) { return shape.z > 1 ? 2 : shape.y > 1 ? 1 : 0; }

// Whole chunks, and enough of them to be worth a call to the file.
Index3 tile_shape_for(Index3 shape, Index3 chunk) {
  constexpr std::int64_t worthwhile = 4096;
  Index3 tile = intersection({{}, shape}, {{}, chunk}).hi;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t chunks = std::max<std::int64_t>(worthwhile / tile.product(), 1);
    tile[axis] = static_cast<int>(std::min<std::int64_t>(tile[axis] * chunks, shape[axis]));
  }
  return tile;
}

// Two planes of a thin array are too much of it. Keeping rows instead only reads a plane again for each sweep over it.
int layer_axis_of(Index3 shape, Index3 tile) {
  return tile.z == 1 && shape.z < shape.y / 4 ? 1 : slowest_axis_of(shape);
}

std::size_t checksum_of(std::span<const double> values) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace

TiledArray::TiledArray(Source source, const std::function<void(std::span<const double>)>& inspect)
    : source_(std::move(source)),
      serial_(next_serial()),
      tile_shape_(tile_shape_for(source_.shape, source_.chunk)),
      layer_axis_(layer_axis_of(source_.shape, tile_shape_)),
      least_(HUGE_VAL),
      greatest_(-HUGE_VAL),
      capacity_(least_kept / tile_shape_.product()) {
  for (int axis = 0; axis < 3; ++axis) tiles_.hi[axis] = ceil_div(source_.shape[axis], tile_shape_[axis]);
  kept_.resize(tiles_.size());
  make_room_for({1, 1, 1});

  // The fewest tiles whose values follow each other in the array.
  const int thick_axis = slowest_axis_of(tile_shape_);
  const Index3 group{thick_axis > 0 ? tiles_.hi.x : 1, thick_axis > 1 ? tiles_.hi.y : 1, 1};
  std::vector<double> in_order;
  for (std::int64_t index = 0; index < tiles_.size(); index += group.product()) {
    const Box tiles{tiles_.sample(index), tiles_.sample(index) + group};
    const Box samples = hull(box_of(tiles.lo), box_of(tiles.hi - Index3{1, 1, 1}));
    in_order.resize(samples.size());
    for_each_sample(tiles, [&](Index3 tile) {
      const Box box = box_of(tile);
      const std::vector<double> values = source_.read(box);
      checksums_.push_back(checksum_of(values));
      for_each_sample({box.lo, {box.lo.x + 1, box.hi.y, box.hi.z}}, [&](Index3 row) {
        std::copy_n(values.begin() + box.offset(row), box.shape().x, in_order.begin() + samples.offset(row));
      });
    });
    inspect(in_order);
    const auto [least, greatest] = std::ranges::minmax(in_order);
    least_ = std::min(least_, least);
    greatest_ = std::max(greatest_, greatest);
  }
}

// Each thread remembers the tiles that can meet in one cell, and so seldom takes the lock.
std::span<const double> TiledArray::row_from(Index3 at) const {
  thread_local std::array<std::shared_ptr<const Tile>, 8> latest_first;
  auto found = std::ranges::find_if(
      latest_first, [&](const auto& tile) { return tile && tile->array == serial_ && tile->box.contains(at); });
  if (found == latest_first.end()) *--found = fetch(at);
  std::rotate(latest_first.begin(), found, found + 1);
  const Tile& tile = *latest_first.front();
  return std::span(tile.values).subspan(tile.box.offset(at), tile.box.hi.x - at.x);
}

void TiledArray::make_room_for(Index3 window) const {
  const std::int64_t layers = ceil_div(window[layer_axis_], tile_shape_[layer_axis_]) + 1;
  const std::scoped_lock lock(mutex_);
  capacity_ = std::max(capacity_, tiles_.size() / tiles_.hi[layer_axis_] * layers);
}

Box TiledArray::box_of(Index3 tile) const {
  const Index3 lo{tile.x * tile_shape_.x, tile.y * tile_shape_.y, tile.z * tile_shape_.z};
  return intersection({lo, lo + tile_shape_}, {{}, source_.shape});
}

std::shared_ptr<const TiledArray::Tile> TiledArray::fetch(Index3 at) const {
  const Index3 tile{at.x / tile_shape_.x, at.y / tile_shape_.y, at.z / tile_shape_.z};
  const std::int64_t index = tiles_.offset(tile);
  const std::scoped_lock lock(mutex_);
  if (kept_[index]) return kept_[index];

  std::vector<double> values = source_.read(box_of(tile));
  if (checksum_of(values) != checksums_[index]) {
    throw RunError(source_.name + " has changed since the run began; leave it as it is until the run ends");
  }
  if (std::ssize(oldest_first_) >= capacity_) {
    kept_[oldest_first_.front()].reset();
    oldest_first_.pop_front();
  }
  oldest_first_.push_back(index);
  return kept_[index] = std::make_shared<const Tile>(Tile{serial_, box_of(tile), std::move(values)});
}

}  // namespace fdtd
