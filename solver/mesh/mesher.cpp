#include "solver/mesh/mesher.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "solver/core/first_failure.hpp"
#include "solver/mesh/point.hpp"
#include "solver/mesh/smoother.hpp"

namespace fdtd {
namespace mesh {
namespace {

/// The background, then the shapes in order.
std::vector<Layer> layers_of(const Problem& problem) {
  std::vector<Layer> layers;
  const auto add = [&](const auto& form, int material) {
    layers.push_back({make_solid(form, problem.grid), &problem.materials[material], material});
  };
  add(BoxShape{all_space}, problem.background);
  for (const Shape& shape : problem.geometry) {
    std::visit([&](const auto& form) { add(form, shape.material); }, shape.form);
  }
  return layers;
}

/// Bounds are cut off a cell outside the grid, which makes them finite.
RegionTree tree_of(const std::vector<Layer>& layers, const Grid& grid) {
  std::vector<Region> bounds;
  for (const Layer& layer : layers) {
    Region& region = bounds.emplace_back(layer.solid->bounds());
    for (int axis = 0; axis < 3; ++axis) {
      for (double* end : {&region.min[axis], &region.max[axis]}) {
        *end = std::clamp(*end, grid.origin[axis] - grid.spacing[axis], grid.upper(axis) + grid.spacing[axis]);
      }
    }
  }
  return RegionTree(bounds);
}

/// A row of samples to mesh. `c` places them, and `property` says which of a material's properties they take.
struct RowRequest {
  Component c;
  Component property;
  Index3 first;
  int count;
};

/// Halves a row until each part is the same all along, dropping the layers that do not show as it goes.
class RowMesher {
 public:
  RowMesher(const Problem& problem, const RowRequest& request, std::vector<MediumRun>& runs)
      : grid_(problem.grid), smoothing_(problem.smoothing), request_(request), runs_(runs) {}

  void mesh(const std::vector<Layer>& layers, const RegionTree& tree) {
    runs_.clear();
    int lo = request_.first.x;
    const int end = lo + request_.count;
    while (lo < end) {
      // A sample on a seam sees other layers than its neighbours, so it is a part of its own.
      const int before_seam = is_on_seam(grid_, request_.c, 0, end - 1) ? end - 1 : end;
      const int hi = is_on_seam(grid_, request_.c, 0, lo) ? lo + 1 : before_seam;
      std::vector<const Layer*>& near = scratch_.stacks.front();
      near.clear();
      tree.for_each(cells_of(lo, hi), [&](int layer) { near.push_back(&layers[layer]); });
      std::ranges::sort(near, std::greater{});
      split(lo, hi, 1);
      lo = hi;
    }
  }

 private:
  struct Scratch {
    std::array<std::vector<const Layer*>, 34> stacks;  // one for each halving of a row of 2^31 samples
    std::vector<Place> places;
    Smoother smoother;
  };
  static Scratch& thread_scratch() {
    thread_local Scratch scratch;
    return scratch;
  }

  Index3 sample(int x) const { return {x, request_.first.y, request_.first.z}; }

  /// A region that holds the cells of the samples [lo, hi): on a seam, the grid from end to end.
  Region cells_of(int lo, int hi) const {
    Region region;
    for (int axis = 0; axis < 3; ++axis) {
      const bool on_seam = is_on_seam(grid_, request_.c, axis, sample(lo)[axis]);
      const double reach = (0.5 - cell_tolerance) * grid_.spacing[axis];
      region.min[axis] = grid_.coordinate(request_.c, axis, on_seam ? 0 : sample(lo)[axis]) - reach;
      region.max[axis] = grid_.coordinate(request_.c, axis, on_seam ? grid_.cells[axis] : sample(hi - 1)[axis]) + reach;
    }
    return region;
  }

  void split(int lo, int hi, int depth) {
    const Region region = cells_of(lo, hi);
    std::vector<const Layer*>& stack = scratch_.stacks[depth];
    stack.clear();
    const Cover cover = keep_visible(scratch_.stacks[depth - 1], region, stack);
    if (cover == Cover::full) return append(hi - lo, stack.front()->medium(request_.property, middle(region)));
    if (cover == Cover::layered || hi - lo == 1) return append(hi - lo, medium_at(lo, stack));
    const int half = lo + (hi - lo) / 2;
    split(lo, half, depth + 1);
    split(half, hi, depth + 1);
  }

  Medium medium_at(int x, Stack stack) {
    std::vector<Place>& places = scratch_.places;
    const Component property = request_.property;
    find_places(grid_, request_.c, sample(x), places);
    if (!is_magnetic(property) && is_in_metal(stack, places, grid_.spacing)) {
      return (*std::ranges::find_if(stack, &Layer::is_metal))->medium(property, places.front().centre);
    }
    if (smoothing_) {
      const Mixture& mixture = scratch_.smoother.measure(stack, places, grid_.spacing, property);
      if (!mixture.empty()) return mixture.medium(property, request_.c == Component::u);
    }
    return medium_at_point(stack, places, grid_.spacing, property);
  }

  void append(int count, Medium medium) {
    if (runs_.empty() || runs_.back().medium != medium) runs_.push_back({0, std::move(medium)});
    runs_.back().count += count;
  }

  const Grid& grid_;
  bool smoothing_;
  RowRequest request_;
  std::vector<MediumRun>& runs_;
  Scratch& scratch_ = thread_scratch();
};

}  // namespace
}  // namespace mesh

struct Mesher::Scene {
  explicit Scene(const Problem& meshed)
      : problem(meshed), layers(mesh::layers_of(meshed)), tree(mesh::tree_of(layers, meshed.grid)) {}

  void row(const mesh::RowRequest& request, std::vector<MediumRun>& runs) const {
    mesh::RowMesher(problem, request, runs).mesh(layers, tree);
  }

  const Problem& problem;
  std::vector<mesh::Layer> layers;
  mesh::RegionTree tree;
};

Mesher::Mesher(const Problem& problem) : scene_(std::make_unique<Scene>(problem)) {}

Mesher::~Mesher() = default;

void Mesher::row(Component c, Index3 first, int count, std::vector<MediumRun>& runs) const {
  scene_->row({c, c, first, count}, runs);
}

std::vector<float> Mesher::display_values(const Box& nodes, Index3 stride) const {
  if (nodes.empty()) return {};
  const bool shows_speed = scene_->problem.grid.model == Model::wave1d;
  const Index3 extent = nodes.shape();
  const Index3 shape{ceil_div(extent.x, stride.x), ceil_div(extent.y, stride.y), ceil_div(extent.z, stride.z)};
  std::vector<float> values(shape.product());
  const std::int64_t rows = std::int64_t{shape.y} * shape.z;
  FirstFailure failure;

#pragma omp parallel if (rows > 64)
  {
    std::vector<MediumRun> runs;
#pragma omp for schedule(dynamic, 16)
    for (std::int64_t row = 0; row < rows; ++row) {
      const Index3 offset{0, static_cast<int>(row % shape.y) * stride.y, static_cast<int>(row / shape.y) * stride.z};
      failure.attempt([&] {
        scene_->row({Component::u, shows_speed ? Component::u : Component::ez, nodes.lo + offset, extent.x}, runs);
      });
      float* const out = values.data() + row * shape.x;
      int x = 0;
      for (const auto& [count, medium] : runs) {
        const double value = shows_speed ? 1 / std::sqrt(medium.eps_or_mu) : medium.eps_or_mu;
        std::fill(out + ceil_div(x, stride.x), out + ceil_div(x + count, stride.x), static_cast<float>(value));
        x += count;
      }
    }
  }
  failure.rethrow();
  return values;
}

}  // namespace fdtd
