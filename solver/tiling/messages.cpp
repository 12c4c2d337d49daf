#include "solver/tiling/messages.hpp"

namespace fdtd {
namespace {

using SendsBySender = std::vector<std::vector<Send>>;

// H goes to the subdomain above, and E to the one below.
void route_side(const Grid& grid, Half updated, int axis, const Subdomain& part, Partition& partition,
                SendsBySender& sends) {
  const int side = updated == Half::first ? 0 : 1;
  if (part.arrays.is_closed(axis, side)) return;
  Box layer = intersection(part.box, changing_nodes(grid));
  const int beyond = side == 0 ? layer.lo[axis] - 1 : layer.hi[axis];
  const Image image = grid.image(face_component(updated, axis, 0), axis, beyond);
  layer.lo[axis] = image.index;
  layer.hi[axis] = image.index + 1;

  for (std::size_t sender = 0; sender < sends.size(); ++sender) {
    const Subdomain& source = partition.subdomains[sender];
    for_each_sample(intersection(layer, source.box), [&](Index3 from) {
      const Index3 at = from + along(axis, beyond - image.index);
      const Index3 local = at - part.box.lo;
      // The last pack of a row may reach beyond the wall.
      const int to = part.box.contains(at) ? part.arrays.place(local) : part.arrays.place_beyond(axis, local);
      Send send{.receipt = static_cast<int>(partition.receipts.size()), .is_negated = image.sign < 0};
      SamplePlaces& receipt = partition.receipts.emplace_back();
      for (int which = 0; which < 2; ++which) {
        const Component c = face_component(updated, axis, which);
        receipt.of[which] = static_cast<std::uint16_t>(axis_of(c) * part.arrays.next + to);
        send.from.of[which] = static_cast<std::uint16_t>(source.place(c, from));
      }
      sends[sender].push_back(send);
    });
  }
}

}  // namespace

void route_messages(const Grid& grid, Half updated, Partition& partition) {
  SendsBySender sends(partition.subdomains.size());
  for (Subdomain& part : partition.subdomains) {
    part.receipts[index_of(updated)].range.first = static_cast<int>(partition.receipts.size());
    for (int axis = 0; axis < 3; ++axis) route_side(grid, updated, axis, part, partition, sends);
    part.receipts[index_of(updated)].range.end = static_cast<int>(partition.receipts.size());
  }
  for (std::size_t k = 0; k < sends.size(); ++k) {
    ListRange& range = partition.subdomains[k].sends[index_of(updated)].range;
    range.first = static_cast<int>(partition.sends.size());
    partition.sends.insert(partition.sends.end(), sends[k].begin(), sends[k].end());
    range.end = static_cast<int>(partition.sends.size());
  }
}

}  // namespace fdtd
