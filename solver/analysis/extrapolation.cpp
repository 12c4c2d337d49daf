#include "solver/analysis/extrapolation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

// Richardson's extrapolation of f(h) = f(0) + C h^p, with the safety factors of Roache's grid convergence index.
namespace fdtd {
namespace {

constexpr double order_of_scheme = 2;
constexpr double least_order = 0.6;
constexpr double greatest_order = 4.5;

class GridSequence {
 public:
  GridSequence(std::span<const double> factors, std::span<const std::vector<double>> results)
      : factors_(factors), results_(results) {}

  /// From grid `k - 1` to grid `k`.
  double change(std::size_t k, std::size_t point) const { return results_[k][point] - results_[k - 1][point]; }
  double size_of_change(std::size_t k) const { return std::sqrt(product_of_changes(k, k)); }

  /// What is still to come after grid `last`, over the change up to grid `k`.
  double remainder(std::size_t k, std::size_t last, double order) const {
    return std::pow(factors_[last], -order) / fall(k, order);
  }

  /// The order on the three grids up to `k`, if both changes go the same way and a believable one fits them.
  std::optional<double> order_up_to(std::size_t k) const {
    if (!(product_of_changes(k - 1, k) > 0.7 * size_of_change(k - 1) * size_of_change(k))) return std::nullopt;
    const auto excess = [&](double p) {
      return fall(k - 1, p) / fall(k, p) - size_of_change(k - 1) / size_of_change(k);
    };
    double low = least_order;
    double high = greatest_order;
    if (excess(low) > 0 || excess(high) < 0) return std::nullopt;
    for (int halving = 0; halving < 40; ++halving) (excess((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
    return low;
  }

  /// Whether the change for each e-fold of refinement has fallen clearly. That of a logarithm stays the same.
  bool is_slowing() const {
    const auto pace = [&](std::size_t k) { return size_of_change(k) / std::log(factors_[k] / factors_[k - 1]); };
    double fastest = 0;
    for (std::size_t k = 1; k + 1 < factors_.size(); ++k) fastest = std::max(fastest, pace(k));
    return pace(factors_.size() - 1) < 0.55 * fastest;
  }

 private:
  double fall(std::size_t k, double order) const {
    return std::pow(factors_[k - 1], -order) - std::pow(factors_[k], -order);
  }

  double product_of_changes(std::size_t j, std::size_t k) const {
    double sum = 0;
    for (std::size_t point = 0; point < results_[0].size(); ++point) sum += change(j, point) * change(k, point);
    return sum;
  }

  std::span<const double> factors_;
  std::span<const std::vector<double>> results_;
};

// At some points of a curve two errors cancel on these grids, and would not on finer ones.
void raise_to_typical_error(Extrapolation& limit) {
  const auto norm = [](const std::vector<double>& v) {
    return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
  };
  const double share = norm(limit.error) / norm(limit.value);
  for (std::size_t point = 0; point < limit.error.size(); ++point) {
    limit.error[point] = std::fmax(limit.error[point], share * std::abs(limit.value[point]));
  }
}

}  // namespace

Extrapolation extrapolate(std::span<const double> factors, std::span<const std::vector<double>> results, double noise) {
  const GridSequence grids(factors, results);
  const std::size_t last = factors.size() - 1;
  Extrapolation limit{.value = results[last]};
  const std::size_t points = limit.value.size();
  const auto is_finite = [](const std::vector<double>& values) {
    return std::isfinite(std::reduce(values.begin(), values.end()));
  };
  if (!std::ranges::all_of(results, is_finite)) return limit;

  limit.error.assign(points, 0);
  for (std::size_t point = 0; point < points; ++point) {
    const double last_change = grids.change(last, point);
    limit.error[point] = std::max(std::abs(last_change), std::abs(last_change + grids.change(last - 1, point)));
  }
  if (std::ranges::all_of(limit.error, [&](double spread) { return spread <= noise; })) {
    limit.trend = Trend::unchanged;
    limit.error.assign(points, noise);
    return limit;
  }

  limit.order = grids.order_up_to(last);
  const std::optional<double> earlier_order = last > 2 ? grids.order_up_to(last - 1) : limit.order;
  const bool is_steady = limit.order && earlier_order && std::abs(*limit.order - *earlier_order) < 1;
  if (!is_steady && !limit.order && !grids.is_slowing()) {
    limit.error.clear();
    return limit;
  }
  limit.trend = is_steady ? Trend::steady : Trend::irregular;

  // A faster fall than the scheme's is two errors that cancel, and will not last. Without a trend, first order is safe.
  const double order = is_steady ? std::min(*limit.order, order_of_scheme) : std::min(limit.order.value_or(1), 1.0);
  const auto is_as_promised = [](double p) { return std::abs(p - order_of_scheme) < 0.2; };
  const double safety = is_steady && is_as_promised(*limit.order) && is_as_promised(*earlier_order) ? 1.25 : 3;
  for (std::size_t point = 0; point < points; ++point) {
    const auto remainder_from = [&](std::size_t k) { return grids.change(k, point) * grids.remainder(k, last, order); };
    if (is_steady) limit.value[point] += remainder_from(last);
    double remainder = std::max(std::abs(remainder_from(last)), std::abs(remainder_from(last - 1)));
    if (last > 2) remainder = std::max(remainder, std::abs(remainder_from(last - 2)));
    limit.error[point] = std::max(safety * remainder, noise);
  }
  raise_to_typical_error(limit);
  return limit;
}

}  // namespace fdtd
