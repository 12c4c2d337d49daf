#include "solver/modes/tridiagonal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fdtd {
namespace {

// matrix - shift = L D L^T. Below its diagonal L has `next` and, in its last row, `border`.
class ShiftedFactors {
 public:
  ShiftedFactors(const Tridiagonal& matrix, double shift, double least_pivot)
      : pivots_(matrix.diagonal), next_(pivots_.size()), border_(pivots_.size()) {
    const std::size_t last = pivots_.size() - 1;
    for (double& pivot : pivots_) pivot -= shift;
    if (last == 0) pivots_[0] += 2 * matrix.coupling[0];
    double fill = matrix.coupling[last];
    for (std::size_t i = 0; i <= last; ++i) {
      if (std::abs(pivots_[i]) < least_pivot) pivots_[i] = least_pivot;
      if (i == last) break;
      const double to_next = i + 1 == last ? 0 : matrix.coupling[i];
      const double to_last = i + 1 == last ? fill + matrix.coupling[i] : fill;
      next_[i] = to_next / pivots_[i];
      border_[i] = to_last / pivots_[i];
      pivots_[i + 1] -= next_[i] * to_next;
      pivots_[last] -= border_[i] * to_last;
      fill = -next_[i] * to_last;
    }
  }

  // By Sylvester's law of inertia.
  std::ptrdiff_t eigenvalues_above_shift() const {
    return std::ranges::count_if(pivots_, [](double pivot) { return pivot > 0; });
  }

  void solve(std::vector<double>& x) const {
    const std::size_t last = pivots_.size() - 1;
    for (std::size_t i = 0; i < last; ++i) {
      x[i + 1] -= next_[i] * x[i];
      x[last] -= border_[i] * x[i];
    }
    x[last] /= pivots_[last];
    for (std::size_t i = last; i-- > 0;) x[i] = x[i] / pivots_[i] - next_[i] * x[i + 1] - border_[i] * x[last];
  }

 private:
  std::vector<double> pivots_;
  std::vector<double> next_;
  std::vector<double> border_;
};

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Inverse iteration, kept orthogonal to the pairs found so that equal eigenvalues get different vectors.
std::vector<double> eigenvector(const ShiftedFactors& factors, std::size_t rows, const std::vector<Eigenpair>& found) {
  std::vector<double> x(rows);
  // Any start will do that has no symmetry.
  for (std::size_t i = 0; i < rows; ++i) x[i] = 1 + std::sin(static_cast<double>((i + 1) * (i + 1 + found.size())));
  for (int iteration = 0; iteration < 5; ++iteration) {
    factors.solve(x);
    for (const Eigenpair& other : found) {
      const double shared = inner(x, other.vector);
      for (std::size_t i = 0; i < rows; ++i) x[i] -= shared * other.vector[i];
    }
    const double length = std::sqrt(inner(x, x));
    for (double& value : x) value /= length;
  }
  return x;
}

}  // namespace

std::vector<Eigenpair> largest_eigenpairs(const Tridiagonal& matrix, int count, double floor) {
  const auto magnitude = [](double value) { return std::abs(value); };
  const double bound = std::abs(std::ranges::max(matrix.diagonal, {}, magnitude)) +
                       2 * std::abs(std::ranges::max(matrix.coupling, {}, magnitude));
  const double resolution = 1e-15 * bound;
  const auto factor = [&](double shift) { return ShiftedFactors(matrix, shift, resolution); };

  std::vector<Eigenpair> found;
  const auto available = std::min<std::ptrdiff_t>(count, factor(floor).eigenvalues_above_shift());
  while (std::ssize(found) < available) {
    double low = floor;
    double high = bound;
    while (high - low > resolution) {
      const double middle = (low + high) / 2;
      (factor(middle).eigenvalues_above_shift() > std::ssize(found) ? low : high) = middle;
    }
    found.push_back({high, eigenvector(factor(high), matrix.diagonal.size(), found)});
  }
  return found;
}

}  // namespace fdtd
