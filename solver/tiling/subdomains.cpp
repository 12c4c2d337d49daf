#include "solver/tiling/subdomains.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "solver/tiling/layer_faces.hpp"

namespace fdtd {
namespace {

/// Where each axis is cut, both ends included.
using Cuts = std::array<std::vector<int>, 3>;

// The nodes whose samples change: not those on an upper conducting wall, nor the upper copy of a periodic seam.
Box changing_nodes(const Grid& grid) {
  Box nodes{{}, grid.cells};
  for (int axis = 0; axis < 3; ++axis) nodes.hi[axis] += grid.walls[axis][1].type == WallType::pmc ? 1 : 0;
  return nodes;
}

Box places_of(const Cuts& cuts) {
  const auto parts = [&](int axis) { return static_cast<int>(cuts[axis].size()) - 1; };
  return {{}, {parts(0), parts(1), parts(2)}};
}

Subdomain lay_out_subdomain(const Cuts& cuts, Index3 place, int pack) {
  Subdomain part;
  for (int axis = 0; axis < 3; ++axis) {
    part.box.lo[axis] = cuts[axis][place[axis]];
    part.box.hi[axis] = cuts[axis][place[axis] + 1];
  }
  part.size = 6 * part.samples();
  for (int axis = 0; axis < 3; ++axis) {
    part.halo_start[axis] = part.size;
    part.halo_size[axis] = round_up(part.samples() / part.box.shape()[axis], pack);
    part.size += 4 * part.halo_size[axis];
  }
  return part;
}

class CutChooser {
 public:
  CutChooser(const Grid& grid, const GpuLimits& gpu, int pack)
      : grid_(grid),
        gpu_(gpu),
        pack_(pack),
        region_(aligned(changing_nodes(grid), pack)),
        room_(
            std::min<std::int64_t>(gpu.shared_memory / pack_bytes * pack, std::numeric_limits<std::uint16_t>::max())) {}

  std::optional<Cuts> choose() const {
    std::optional<Cuts> best;
    double least = HUGE_VAL;
    const int most = gpu_.multiprocessors;
    if (6 * region_.size() > room_ * most) return best;
    for (const double layer_weight : {0.0, 0.2, 0.4}) {
      for (int x = 1; x <= std::min(most, region_.hi.x / pack_); ++x) {
        for (int y = 1; y <= std::min(most / x, region_.hi.y); ++y) {
          const int z = std::min(most / (x * y), region_.hi.z);
          const Cuts cuts{cut_axis(0, x, layer_weight), cut_axis(1, y, layer_weight), cut_axis(2, z, layer_weight)};
          const double cost = cost_of(cuts);
          if (cost >= least) continue;
          least = cost;
          best = cuts;
        }
      }
    }
    return best;
  }

 private:
  int in_layers(int axis, int first, int end) const {
    const auto& [lower, upper] = grid_.walls[axis];
    return std::max(std::min(end, lower.cells) - first, 0) +
           std::max(end - std::max(first, grid_.cells[axis] - upper.cells), 0);
  }

  // Into parts of equal weight, where a sample in a layer weighs `layer_weight` more.
  std::vector<int> cut_axis(int axis, int parts, double layer_weight) const {
    const int unit = axis == 0 ? pack_ : 1;
    const int end = region_.hi[axis];
    const auto weight_below = [&](int i) { return i + layer_weight * in_layers(axis, 0, i); };
    std::vector<int> cuts{0};
    for (int i = unit; i < end; i += unit) {
      const double due = weight_below(end) * static_cast<double>(cuts.size()) / parts;
      if (std::ssize(cuts) < parts && weight_below(i) + weight_below(i + unit) >= 2 * due) cuts.push_back(i);
    }
    cuts.push_back(end);
    return cuts;
  }

  // All wait for the slowest. The unit is the update of one sample.
  double cost_of(const Cuts& cuts) const {
    constexpr double in_layer = 0.6;
    constexpr double message = 1.0;
    constexpr double row = 4;  // short ones waste the sectors in which the CPML's state moves
    double slowest = 0;
    for_each_sample(places_of(cuts), [&](Index3 place) {
      const Subdomain part = lay_out_subdomain(cuts, place, pack_);
      double cost = part.size > room_ ? HUGE_VAL : part.samples() + row * part.halo_size[0];
      for (int axis = 0; axis < 3; ++axis) {
        cost += part.halo_size[axis] * (message + in_layer * in_layers(axis, part.box.lo[axis], part.box.hi[axis]));
      }
      slowest = std::max(slowest, cost);
    });
    return slowest;
  }

  const Grid& grid_;
  const GpuLimits& gpu_;
  int pack_;
  Box region_;
  std::int64_t room_;
};

/// Works out who sends what to whom.
class MessageRouter {
 public:
  MessageRouter(const Grid& grid, const Cuts& cuts, Partition& partition)
      : grid_(grid), cuts_(cuts), nodes_(changing_nodes(grid)), partition_(partition) {}

  /// For one half of a step.
  void route(Half half) {
    std::vector<std::vector<Send>> sends(partition_.subdomains.size());
    for_each_sample(places_of(cuts_), [&](Index3 place) {
      Subdomain& part = partition_.subdomains[places_of(cuts_).offset(place)];
      part.first_receive[index_of(half)] = static_cast<int>(partition_.receipts.size());
      for (int axis = 0; axis < 3; ++axis) route_face(half, axis, place, sends);
      part.end_receive[index_of(half)] = static_cast<int>(partition_.receipts.size());
    });
    for (std::size_t k = 0; k < sends.size(); ++k) {
      partition_.subdomains[k].first_send[index_of(half)] = static_cast<int>(partition_.sends.size());
      partition_.sends.insert(partition_.sends.end(), sends[k].begin(), sends[k].end());
      partition_.subdomains[k].end_send[index_of(half)] = static_cast<int>(partition_.sends.size());
    }
  }

 private:
  // H reads the E above it, and E the H below. Beyond a conductor lie zeros, which need no message.
  void route_face(Half half, int axis, Index3 place, std::vector<std::vector<Send>>& sends) {
    const Subdomain& part = partition_.subdomains[places_of(cuts_).offset(place)];
    const Half other = half == Half::first ? Half::second : Half::first;
    const std::array components{face_component(other, axis, 0), face_component(other, axis, 1)};
    Box face = intersection(part.box, nodes_);
    const int beyond = half == Half::first ? face.hi[axis] : face.lo[axis] - 1;
    if ((beyond < 0 || beyond == nodes_.hi[axis]) && grid_.walls[axis][beyond < 0 ? 0 : 1].conducts()) return;
    face.lo[axis] = beyond;
    face.hi[axis] = beyond + 1;

    const Image image = grid_.image(components[0], axis, beyond);
    place[axis] = static_cast<int>(std::ranges::upper_bound(cuts_[axis], image.index) - cuts_[axis].begin()) - 1;
    const std::int64_t sender = places_of(cuts_).offset(place);
    const Subdomain& source = partition_.subdomains[sender];

    for_each_sample(face, [&](Index3 at) {
      Send send{.receipt = static_cast<int>(partition_.receipts.size()), .is_negated = image.sign < 0};
      SamplePlaces& to = partition_.receipts.emplace_back();
      const Index3 local = at - part.box.lo;
      for (int which = 0; which < 2; ++which) {
        const Component c = components[which];
        // The last pack of a row may reach beyond the wall.
        to.of[which] =
            static_cast<std::uint16_t>(part.box.contains(at) ? part.place(c, local) : part.halo_place(c, axis, local));
        send.from.of[which] =
            static_cast<std::uint16_t>(source.place(c, at + along(axis, image.index - beyond) - source.box.lo));
      }
      sends[sender].push_back(send);
    });
  }

  const Grid& grid_;
  const Cuts& cuts_;
  Box nodes_;
  Partition& partition_;
};

}  // namespace

std::optional<Partition> partition_grid(const Plan& plan, const GpuLimits& gpu) {
  if (plan.share.ranks > 1 || !gpu.may_stay_resident) return std::nullopt;
  const int pack = pack_bytes / bytes_of(plan.precision);
  const std::optional<Cuts> cuts = CutChooser(plan.grid(), gpu, pack).choose();
  if (!cuts) return std::nullopt;

  Partition partition;
  for_each_sample(places_of(*cuts), [&](Index3 place) {
    Subdomain& part = partition.subdomains.emplace_back(lay_out_subdomain(*cuts, place, pack));
    part.features = list_features(plan, part.box, part.box, partition.features);
    partition.most_samples = std::max(partition.most_samples, part.size);
  });
  MessageRouter router(plan.grid(), *cuts, partition);
  router.route(Half::first);
  router.route(Half::second);
  return partition;
}

}  // namespace fdtd
