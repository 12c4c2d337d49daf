#include "solver/plan/drives.hpp"

#include <map>

#include "solver/plan/images.hpp"
#include "solver/plan/plan.hpp"

namespace fdtd {
namespace {

// An index of a patch that acts on an index of the plan, and the factor with which it does.
struct Fold {
  int from = 0;
  int factor = 1;
};
using AxisFolds = std::map<int, std::vector<Fold>>;

// What a patch holds beyond a wall acts on its image, and a ghost gets whatever its image gets.
AxisFolds fold_axis(const Plan& plan, const CurrentPatch& patch, int axis) {
  const Grid& grid = plan.grid();
  const Component c = patch.component;
  const bool has_half_cells = axis < grid.dimensions() && !is_staggered(c, axis) && !grid.is_periodic(axis);

  AxisFolds inside;
  for (int i = patch.box.lo[axis]; i < patch.box.hi[axis]; ++i) {
    const Image image = grid.image(c, axis, i);
    const bool is_on_wall = has_half_cells && (image.index == 0 || image.index == grid.cells[axis]);
    inside[image.index].push_back({i, is_on_wall ? 2 * image.sign : image.sign});
  }

  const int first = plan.layout.active.lo[axis];
  const int end = plan.layout.active.hi[axis];
  AxisFolds folds(inside.lower_bound(first), inside.lower_bound(end));
  const auto add_ghost = [&](int i) {
    const Image image = grid.image(c, axis, i);
    if (!inside.contains(image.index)) return;
    for (const Fold& fold : inside[image.index]) folds[i].push_back({fold.from, fold.factor * image.sign});
  };
  for (int i = first; i < 0; ++i) add_ghost(i);
  if (!grid.walls[axis][1].conducts()) {
    for (int i = grid.distinct_samples(c).hi[axis]; i < end; ++i) add_ghost(i);
  }
  return folds;
}

// What a unit of current density, or of force, adds to a sample in one step.
double drive_scale(const Plan& plan, Component c, Index3 at) {
  const Grid& grid = plan.grid();
  const double gain = plan.gain(c, at);
  if (gain == 0 || grid.is_pinned(c, image_of(grid, c, at).at)) return 0;
  if (c != Component::v) return -std::abs(gain) * grid.spacing[gain_axis(grid.model, c)];

  double scale = plan.problem->dt * plan.problem->dt;
  for (const Feature& end : plan.features) {
    if (end.effect == Effect::relax && end.box.contains(at)) {
      scale *= 1 - plan.value(plan.tables, end.table.offset(at)) / 2;
    }
  }
  return scale;
}

void add_terms(const CurrentPatch& patch, const std::array<AxisFolds, 3>& folds, Index3 at, double scale,
               std::vector<Term>& terms) {
  for (const Fold& z : folds[2].at(at.z)) {
    for (const Fold& y : folds[1].at(at.y)) {
      for (const Fold& x : folds[0].at(at.x)) {
        const std::int64_t first = patch.box.offset({x.from, y.from, z.from}) * patch.terms_per_sample;
        for (int k = 0; k < patch.terms_per_sample; ++k) {
          const Term& term = patch.terms[first + k];
          const double weight = term.weight * scale * (x.factor * y.factor * z.factor);
          if (weight != 0) terms.push_back({weight, term.series});
        }
      }
    }
  }
}

void add_patch(Plan& plan, const CurrentPatch& patch, std::vector<Feature>& features) {
  std::array<AxisFolds, 3> folds;
  std::array<std::vector<int>, 3> indices;
  for (int axis = 0; axis < 3; ++axis) {
    folds[axis] = fold_axis(plan, patch, axis);
    for (const auto& entry : folds[axis]) indices[axis].push_back(entry.first);
  }

  const Component c = patch.component == Component::u ? Component::v : patch.component;
  Drives& drives = plan.drives;
  for (const Box& box : boxes_over(indices)) {
    const Box slots = aligned(box, pack_alignment);
    features.push_back(
        {.effect = Effect::drive, .component = c, .box = box, .table = dense_array(slots, drives.slots())});
    for_each_sample(slots, [&](Index3 at) {
      if (box.contains(at)) add_terms(patch, folds, at, drive_scale(plan, c, at), drives.terms);
      drives.first_term.push_back(static_cast<std::int64_t>(drives.terms.size()));
    });
  }
}

}  // namespace

void add_drives(Plan& plan) {
  if (plan.problem->sources.empty()) return;
  plan.drives.series = make_series(*plan.problem)->size();
  std::vector<Feature> features;
  for (const CurrentPatch& patch : make_currents(*plan.problem)) add_patch(plan, patch, features);
  for (Feature& feature : features) {
    feature.table.next = plan.drives.slots();
    plan.features.push_back(feature);
  }
}

}  // namespace fdtd
