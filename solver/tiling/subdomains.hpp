#pragma once

#include <optional>
#include <vector>

#include "solver/tiling/feature_lists.hpp"
#include "solver/tiling/gpu_limits.hpp"

// A 3D grid that fits in the shared memory of all multiprocessors together is cut into one *subdomain* for each.
// Before each half of a step, each gets the layer of samples that it reads beyond its faces. Periodic and magnetic
// walls are faces like any other, whose samples come from their images.
namespace fdtd {

/// A subdomain's shared memory holds its six fields, and then its halos. Places count samples.
struct alignas(pack_bytes) Subdomain {
  Box box;
  int halo_start[3]{};  // by axis
  int halo_size[3]{};   // of one component
  int size = 0;
  int first_send[2]{};  // by the half that reads them
  int end_send[2]{};
  int first_receive[2]{};
  int end_receive[2]{};
  FeatureRange features;

  FDTD_PORTABLE int samples() const { return static_cast<int>(box.shape().product()); }

  /// `local` counts from the subdomain's first sample.
  FDTD_PORTABLE int place(Component c, Index3 local) const {
    return index_of(c) * samples() + (local.z * box.shape().y + local.y) * box.shape().x + local.x;
  }

  /// That of the sample beyond a face: above it for E, and below it for H.
  FDTD_PORTABLE int halo_place(Component c, int axis, Index3 local) const {
    const int array = (is_electric(c) ? 0 : 2) + (axis_of(c) - axis + 2) % 3;
    const int within =
        axis == 0 ? local.z * box.shape().y + local.y : (axis == 1 ? local.z : local.y) * box.shape().x + local.x;
    return halo_start[axis] + array * halo_size[axis] + within;
  }
};

/// A message carries the two components of one sample that lie along a face.
struct alignas(4) SamplePlaces {
  std::uint16_t of[2]{};
};

struct alignas(8) Send {
  SamplePlaces from;
  int receipt : 31 = 0;  // an index into `Partition::receipts`
  unsigned is_negated : 1 = 0;
};

struct Partition {
  std::vector<Subdomain> subdomains;
  std::vector<Send> sends;
  std::vector<SamplePlaces> receipts;
  std::vector<Feature> features;
  int most_samples = 0;  // of shared memory
};

/// Nothing if the grid is too large, or shared among ranks.
std::optional<Partition> partition_grid(const Plan& plan, const GpuLimits& gpu);

}  // namespace fdtd
