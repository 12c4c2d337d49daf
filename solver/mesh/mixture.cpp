#include "solver/mesh/mixture.hpp"

#include <algorithm>

namespace fdtd::mesh {

void Mixture::clear() {
  parts_.clear();
  normal_squares_ = {};
}

void Mixture::add_volume(const Layer& layer, double eps_or_mu, double volume) {
  if (volume == 0) return;
  // Neighbouring rays meet the same few layers. A fine map has too many values to search them all.
  constexpr std::size_t recent = 8;
  for (std::size_t i = parts_.size() - std::min(parts_.size(), recent); i < parts_.size(); ++i) {
    if (parts_[i].layer->material == layer.material && parts_[i].eps_or_mu == eps_or_mu) {
      parts_[i].volume += volume;
      return;
    }
  }
  parts_.push_back({&layer, eps_or_mu, volume});
}

void Mixture::add_interface(const Vec3& normal, double weight) {
  for (int axis = 0; axis < 3; ++axis) normal_squares_[axis] += weight * normal[axis] * normal[axis];
}

// 1 / eps = n^2 mean(1 / eps) + (1 - n^2) / mean(eps), and one material keeps its very bits.
double Mixture::smoothed_eps_or_mu(double normal_share, double volume) const {
  const double first = parts_.front().eps_or_mu;
  if (std::ranges::all_of(parts_, [&](const Part& part) { return part.eps_or_mu == first; })) return first;
  double mean = 0;
  double mean_inverse = 0;
  for (const Part& part : parts_) {
    mean += part.volume / volume * part.eps_or_mu;
    mean_inverse += part.volume / volume / part.eps_or_mu;
  }
  return 1 / (normal_share * mean_inverse + (1 - normal_share) / mean);
}

void Mixture::add_losses_and_poles(double volume, Medium& medium) const {
  for (const Part& part : parts_) {
    const double fraction = part.volume / volume;
    medium.conductivity += fraction * part.layer->material->conductivity;
    if (part.layer->material->poles.empty()) continue;
    const int material = part.layer->material_index;
    auto share = std::ranges::lower_bound(medium.dispersive, material, {}, &MaterialShare::material);
    if (share == medium.dispersive.end() || share->material != material) {
      share = medium.dispersive.insert(share, {material, 0});
    }
    share->fraction += fraction;
  }
}

Medium Mixture::medium(Component c, bool isotropic) const {
  double volume = 0;
  for (const Part& part : parts_) volume += part.volume;
  const double interfaces = normal_squares_[0] + normal_squares_[1] + normal_squares_[2];
  const double normal_share = isotropic || interfaces == 0 ? 0 : normal_squares_[axis_of(c)] / interfaces;

  Medium medium{.eps_or_mu = smoothed_eps_or_mu(normal_share, volume)};
  if (!is_magnetic(c)) add_losses_and_poles(volume, medium);
  return medium;
}

}  // namespace fdtd::mesh
