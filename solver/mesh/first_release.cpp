#include "solver/mesh/first_release.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "solver/core/first_failure.hpp"
#include "solver/mesh/row.hpp"

namespace fdtd {
namespace {

bool rules_may_matter(const Problem& problem) {
  const auto is_lossy = [&](int index) {
    const Material& material = problem.materials[index];
    return material.is_pec || (problem.smoothing && (material.conductivity > 0 || !material.poles.empty()));
  };
  return std::ranges::any_of(problem.geometry, [&](const Shape& shape) {
    return is_lossy(problem.background) || is_lossy(shape.material) || std::holds_alternative<Polygon>(shape.form) ||
           std::holds_alternative<SurfaceMesh>(shape.form);
  });
}

bool are_alike(const Medium& a, const Medium& b) {
  const auto agree = [](double x, double y) { return std::abs(x - y) <= 1e-9 * std::max(x, y); };
  const auto shares_agree = [&](MaterialShare x, MaterialShare y) {
    return x.material == y.material && agree(x.fraction, y.fraction);
  };
  return a.is_pec == b.is_pec && agree(a.eps_or_mu, b.eps_or_mu) && agree(a.conductivity, b.conductivity) &&
         std::ranges::equal(a.dispersive, b.dispersive, shares_agree);
}

/// Uses up the runs.
bool rows_are_alike(std::vector<MediumRun>& a, std::vector<MediumRun>& b) {
  while (!a.empty()) {
    if (!are_alike(a.back().medium, b.back().medium)) return false;
    const int shared = std::min(a.back().count, b.back().count);
    for (std::vector<MediumRun>* runs : {&a, &b}) {
      if ((runs->back().count -= shared) == 0) runs->pop_back();
    }
  }
  return true;
}

}  // namespace

bool media_differ_from_first_release(const Problem& problem) {
  if (!rules_may_matter(problem)) return false;
  const mesh::Scene then(problem, mesh::Rules::first_release);
  const mesh::Scene now(problem, mesh::Rules::current);
  const auto is_magnetic_material = [](const Material& material) { return material.mu != 1; };
  std::atomic<bool> differ = false;
  FirstFailure failure;

  for (const Component c : components(problem.grid.model)) {
    if (is_magnetic(c) && std::ranges::none_of(problem.materials, is_magnetic_material)) continue;
    const Box samples = problem.grid.free_samples(c);
    const Box starts{samples.lo, {std::min(samples.lo.x + 1, samples.hi.x), samples.hi.y, samples.hi.z}};
#pragma omp parallel for schedule(dynamic, 16) if (starts.size() > 64)
    for (std::int64_t row = 0; row < starts.size(); ++row) {
      if (differ) continue;
      failure.attempt([&] {
        const mesh::RowRequest request{c, c, starts.sample(row), samples.shape().x};
        std::vector<MediumRun> old_runs;
        std::vector<MediumRun> new_runs;
        mesh::mesh_row(then, request, old_runs);
        mesh::mesh_row(now, request, new_runs);
        if (!rows_are_alike(old_runs, new_runs)) differ = true;
      });
    }
  }
  failure.rethrow();
  return differ;
}

}  // namespace fdtd
