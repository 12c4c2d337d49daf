#include "solver/modes/mirrored_modes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fdtd {
namespace {

double overlap_of(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> mirror_image(const std::vector<double>& vector, const RowMirror& mirror) {
  std::vector<double> image;
  for (const int row : mirror.images) image.push_back(row < 0 ? 0 : mirror.sign * vector[row]);
  return image;
}

}  // namespace

std::vector<Eigenpair> with_symmetry(std::vector<Eigenpair> pairs, const RowMirror& mirror) {
  // A line that is not its own image has modes of no symmetry too, such as those of one arm of a splitter.
  if (std::ranges::count(mirror.images, -1) > 0) {
    std::erase_if(pairs, [&](const Eigenpair& pair) {
      return overlap_of(pair.vector, mirror_image(pair.vector, mirror)) < -0.5;
    });
    return pairs;
  }
  // Two guides far apart have an even and an odd mode of one eigenvalue, which come in any mixture. So each vector
  // gives its symmetric part, less what those before it gave.
  std::vector<Eigenpair> kept;
  for (Eigenpair& pair : pairs) {
    std::vector<double>& x = pair.vector;
    std::ranges::transform(x, mirror_image(x, mirror), x.begin(), [](double a, double b) { return (a + b) / 2; });
    for (const Eigenpair& other : kept) {
      const double shared = overlap_of(x, other.vector);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] -= shared * other.vector[i];
    }
    const double length = std::sqrt(overlap_of(x, x));
    if (length < 0.25) continue;
    for (double& value : x) value /= length;
    kept.push_back(std::move(pair));
  }
  return kept;
}

}  // namespace fdtd
