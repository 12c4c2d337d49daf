#include "solver/plan/recording.hpp"

#include "solver/lattice/images.hpp"
#include "solver/physics/phasor.hpp"

namespace fdtd {
namespace {

TapStore make_store(const Grid& grid, const Tap& tap, const Box& owned) {
  std::array<std::vector<int>, 3> indices;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = tap.box.lo[axis]; i < tap.box.hi[axis]; ++i) {
      const int image = grid.image(tap.component, axis, i).index;
      if (image >= owned.lo[axis] && image < owned.hi[axis]) indices[axis].push_back(image);
    }
  }
  TapStore store{.tap = tap};
  for (const Box& box : boxes_over(indices)) {
    store.pieces.push_back({box, reserve_arrays(store.slots, aligned(box, pack_alignment))});
  }
  if (!tap.is_trace()) store.slots = ceil_div<std::int64_t>(store.slots, row_alignment) * row_alignment;
  return store;
}

int find_or_add_clock(std::vector<Clock>& clocks, const Tap& tap) {
  const auto found = std::ranges::find_if(
      clocks, [&](const Clock& clock) { return clock.stride == tap.stride && clock.frequencies == tap.frequencies; });
  const auto index = static_cast<int>(found - clocks.begin());
  if (found == clocks.end()) clocks.push_back({tap.frequencies, tap.stride});
  return index;
}

}  // namespace

Recording make_recording(const Grid& grid, std::span<const Tap> taps, const Box& owned) {
  Recording recording;
  for (const Tap& tap : taps) {
    TapStore store = make_store(grid, tap, owned);
    if (tap.is_trace()) {
      store.first_record = recording.trace_row;
      recording.trace_row += store.slots;
    } else {
      store.clock = find_or_add_clock(recording.clocks, tap);
      store.first_sum = recording.sums;
      recording.sums += 2 * store.slots * std::ssize(tap.frequencies);
    }
    recording.taps.push_back(std::move(store));
  }
  return recording;
}

std::int64_t Recording::bytes_per_step(Precision precision) const {
  std::int64_t bytes = 0;
  for (const TapStore& store : taps) bytes += store.slots * bytes_of(precision) / store.tap.stride;
  for (const Clock& clock : clocks)
    bytes += std::ssize(clock.frequencies) * std::int64_t{sizeof(Phasor)} / clock.stride;
  return bytes;
}

void Recording::reserve(int steps) {
  records = steps * trace_row;
  for (TapStore& store : taps) {
    store.row = store.tap.is_trace() ? trace_row : store.slots;
    if (store.tap.is_trace()) continue;
    store.first_record = records;
    records += ceil_div(steps, store.tap.stride) * store.slots;
  }
  phases = 0;
  for (Clock& clock : clocks) {
    clock.first_phase = phases;
    phases += ceil_div(steps, clock.stride) * std::ssize(clock.frequencies);
  }
}

std::vector<Feature> Recording::features() const {
  std::vector<Feature> list;
  for (const TapStore& store : taps) {
    for (const TapPiece& piece : store.pieces) {
      Strides table = piece.slots;
      table.origin += store.first_record;
      table.next = store.row;
      list.push_back({.effect = Effect::record,
                      .component = store.tap.component,
                      .every = store.tap.stride,
                      .box = piece.box,
                      .table = table});
    }
  }
  return list;
}

std::vector<TapSlot> slots_of(const Grid& grid, const TapStore& store) {
  std::vector<TapSlot> slots;
  slots.reserve(store.tap.box.size());
  for_each_sample(store.tap.box, [&](Index3 at) {
    const SampleImage image = image_of(grid, store.tap.component, at);
    TapSlot& slot = slots.emplace_back();
    for (const TapPiece& piece : store.pieces) {
      if (piece.box.contains(image.at)) slot = {piece.slots.offset(image.at), image.sign};
    }
  });
  return slots;
}

}  // namespace fdtd
