#include "solver/plan/media.hpp"

#include <algorithm>

#include <omp.h>

#include "solver/core/first_failure.hpp"
#include "solver/lattice/images.hpp"
#include "solver/plan/response.hpp"

namespace fdtd {
namespace {

// Meshes rows of one component for one thread.
class RowMesher {
 public:
  RowMesher(Plan& plan, const Mesher& mesher, Component c)
      : plan_(plan), grid_(plan.grid()), mesher_(mesher), c_(c), distinct_(grid_.distinct_samples(c)) {}

  // The samples next to a wall and beyond it go one by one, each as its image.
  void mesh(Index3 at, int end) {
    while (at.x < end) {
      const bool is_interior = at.x > 0 && at.x < grid_.cells.x;
      const int count = is_interior ? std::min(end, grid_.cells.x) - at.x : 1;
      mesh_span(at, count);
      at.x += count;
    }
  }

  std::vector<LossyRun> take_lossy_runs() { return std::move(lossy_); }

 private:
  bool lies_behind_conductor(Index3 at) const {
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      if (at[axis] >= distinct_.hi[axis] && grid_.walls[axis][1].conducts()) return true;
    }
    return false;
  }

  bool is_open_end(int x) const {
    return (x == 0 && grid_.walls[0][0].type == WallType::absorbing) ||
           (x == grid_.cells.x && grid_.walls[0][1].type == WallType::absorbing);
  }

  void mesh_span(Index3 at, int count) {
    const Index3 image = image_of(grid_, c_, at).at;
    if (lies_behind_conductor(at) || (!is_magnetic(c_) && grid_.is_pinned(c_, image))) return;
    mesher_.row(c_ == Component::v ? Component::u : c_, image, count, runs_);
    for (const MediumRun& run : runs_) {
      Response response = response_of(*plan_.problem, c_, run.medium, is_open_end(at.x));
      const std::int64_t offset = plan_.layout.fields.nth(plan_.gain_of[index_of(c_)].slot).offset(at);
      with_precision(plan_.precision, [&]<class Real>(Real) {
        std::fill_n(plan_.gains.as<Real>() + offset, run.count, static_cast<Real>(response.gain));
      });
      if (!response.relaxation.empty()) {
        lossy_.push_back({{at, at + Index3{run.count, 1, 1}}, std::move(response.relaxation)});
      }
      at.x += run.count;
    }
  }

  Plan& plan_;
  const Grid& grid_;
  const Mesher& mesher_;
  Component c_;
  Box distinct_;
  std::vector<MediumRun> runs_;
  std::vector<LossyRun> lossy_;
};

std::vector<LossyRun> mesh_component(Plan& plan, const Mesher& mesher, Component c) {
  constexpr int piece = 1 << 16;  // of a long row, so that a string keeps all cores busy too
  const Box& active = plan.layout.active;
  const Box tasks{{0, active.lo.y, active.lo.z}, {ceil_div(active.shape().x, piece), active.hi.y, active.hi.z}};
  std::vector<RowMesher> workers(omp_get_max_threads(), RowMesher(plan, mesher, c));
  FirstFailure failure;

#pragma omp parallel for schedule(dynamic, 32) if (active.size() > 20000)
  for (std::int64_t task = 0; task < tasks.size(); ++task) {
    Index3 at = tasks.sample(task);
    at.x = active.lo.x + at.x * piece;
    failure.attempt([&] { workers[omp_get_thread_num()].mesh(at, std::min(at.x + piece, active.hi.x)); });
  }
  failure.rethrow();

  std::vector<LossyRun> lossy;
  for (RowMesher& worker : workers) std::ranges::move(worker.take_lossy_runs(), std::back_inserter(lossy));
  return lossy;
}

LossyZone zone_around(const Problem& problem, Component c, std::vector<LossyRun> runs) {
  LossyZone zone{.component = c, .poles = {.has_currents = needs_pole_currents(problem)}};
  for (const LossyRun& run : runs) {
    zone.box = hull(zone.box, run.box);
    zone.poles.count = std::max(zone.poles.count, static_cast<int>(run.relaxation.size()) / 3);
  }
  zone.runs = std::move(runs);
  return zone;
}

}  // namespace

std::array<Gain, component_count> describe_gains(const Problem& problem) {
  const Grid& grid = problem.grid;
  const double mu = problem.materials[problem.background].mu;
  const bool mu_varies = std::ranges::any_of(problem.geometry, [&](const Shape& shape) {
    return !problem.materials[shape.material].is_pec && problem.materials[shape.material].mu != mu;
  });

  std::array<Gain, component_count> gains{};
  int slots = 0;
  for (int index = 0; index < component_count; ++index) {
    const auto c = static_cast<Component>(index);
    if (!has_component(grid.model, c) || c == Component::u) continue;
    if (is_magnetic(c) && !mu_varies) {
      gains[index].uniform = response_of(problem, c, {.eps_or_mu = mu}).gain;
    } else {
      gains[index].slot = slots++;
    }
    if (curls_along(grid.model, c, first_curl_axis(c))) {
      gains[index].aspect = grid.spacing[gain_axis(grid.model, c)] / grid.spacing[first_curl_axis(c)];
    }
  }
  return gains;
}

bool needs_pole_currents(const Problem& problem) {
  const auto needs_current = [&](int material) {
    return std::ranges::any_of(problem.materials[material].poles,
                               [](const Pole& pole) { return pole.type != PoleType::debye; });
  };
  return needs_current(problem.background) || std::ranges::any_of(problem.geometry, needs_current, &Shape::material);
}

std::vector<LossyZone> mesh_media(Plan& plan, const Mesher& mesher) {
  plan.gains = ZeroedMemory(plan.layout.room(gain_arrays(plan.gain_of)) * bytes_of(plan.precision));

  std::vector<LossyZone> zones;
  for (int index = 0; index < component_count; ++index) {
    if (plan.gain_of[index].slot < 0) continue;
    const auto c = static_cast<Component>(index);
    std::vector<LossyRun> runs = mesh_component(plan, mesher, c);
    if (c == Component::v) {
      for (const LossyRun& end : runs) zones.push_back(zone_around(*plan.problem, c, {end}));
    } else if (!runs.empty()) {
      zones.push_back(zone_around(*plan.problem, c, std::move(runs)));
    }
  }
  return zones;
}

}  // namespace fdtd
