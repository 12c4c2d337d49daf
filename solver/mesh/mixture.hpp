#pragma once

#include <vector>

#include "solver/mesh/layers.hpp"

namespace fdtd::mesh {

/// The volumes and interfaces found in one cell, and the medium that they make.
class Mixture {
 public:
  void clear();
  bool empty() const { return parts_.empty(); }

  /// Volumes need only be in proportion to each other.
  void add_volume(const Layer& layer, double eps_or_mu, double volume);
  /// So do the weights of interfaces.
  void add_interface(const Vec3& normal, double weight);

  /// With `isotropic`, the plain mean of the eps_or_mu, whatever the interfaces.
  Medium medium(Component c, bool isotropic) const;

 private:
  struct Part {
    const Layer* layer;
    double eps_or_mu;
    double volume;
  };
  double smoothed_eps_or_mu(double normal_share, double volume) const;
  void add_losses_and_poles(double volume, Medium& medium) const;

  std::vector<Part> parts_;
  Vec3 normal_squares_{};
};

}  // namespace fdtd::mesh
