#pragma once

#include <vector>

#include "solver/mesh/band_media.hpp"
#include "solver/mesh/layers.hpp"

namespace fdtd::mesh {

/// The volumes and interfaces found in one cell, and the medium that they make.
class Mixture {
 public:
  /// Without `band`, conductivity and poles take the plain mean and have no say in the permittivity.
  void reset(Component c, const BandMedia* band);
  bool empty() const { return parts_.empty(); }

  /// Volumes need only be in proportion to each other.
  void add_volume(const Layer& layer, double eps_or_mu, double volume);
  /// So do the weights of interfaces.
  void add_interface(const Vec3& normal, double weight);

  /// Whether the cell holds a metal and the field has a part across a face. No average serves there: every mixture of
  /// a negative and a positive permittivity resonates at some frequency.
  bool needs_staircase() const;

  Medium anisotropic_average() const;
  /// The average for a field that lies along every face.
  Medium plain_mean() const { return average(0); }

 private:
  struct Part {
    const Layer* layer;
    double eps_or_mu;
    double volume;
  };
  bool holds_metal() const;
  double normal_share() const;
  Medium average(double normal_share) const;
  Medium average_at_infinite_frequency(double normal_share, double volume) const;
  Medium average_at_centre(double normal_share, double volume) const;

  Component component_{};
  const BandMedia* band_ = nullptr;
  std::vector<Part> parts_;
  Vec3 normal_squares_{};
};

}  // namespace fdtd::mesh
