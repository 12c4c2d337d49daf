#include "solver/analysis/spectra.hpp"
#include "solver/plan/monitors/dft_lattice.hpp"

namespace fdtd {
namespace {

std::vector<Complex> values_on_lattice(const DftLattice& lattice, Spectrum spectrum, std::size_t frequencies) {
  const Box stencil = lattice.first_point.box();
  if (stencil.size() == 1) return std::move(spectrum.values);
  std::vector<Complex> values;
  values.reserve(frequencies * static_cast<std::size_t>(lattice.shape.product()));
  for (std::size_t f = 0; f < frequencies; ++f) {
    for_each_sample({{}, lattice.shape}, [&](Index3 point) {
      Complex sum;
      for_each_sample(stencil, [&](Index3 at) { sum += lattice.first_point.at(at) * spectrum.at(f, at + point); });
      values.push_back(sum);
    });
  }
  return values;
}

}  // namespace

MonitorResult analyse(const Problem& problem, const DftMonitor& dft, std::vector<Spectrum> spectra) {
  const Grid& grid = problem.grid;
  const auto on_axes = [&](const Vec3& vector) {
    return std::vector(vector.begin(), vector.begin() + grid.dimensions());
  };
  const std::size_t frequencies = dft.frequencies.size();
  MonitorResult result;
  for (std::size_t i = 0; i < dft.components.size(); ++i) {
    const Component c = dft.components[i];
    const DftLattice lattice = dft_lattice(grid, dft.region, c);
    result.datasets.push_back({std::string(name_of(c)),
                               spectrum_shape(grid, frequencies, lattice.shape),
                               values_on_lattice(lattice, std::move(spectra[i]), frequencies),
                               spectrum_units(c),
                               {{"origin", on_axes(lattice.origin)}, {"spacing", on_axes(grid.spacing)}}});
  }
  return result;
}

}  // namespace fdtd
