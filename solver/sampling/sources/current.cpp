#include "solver/lattice/weights.hpp"
#include "solver/sampling/sources/emitter.hpp"

namespace fdtd {
namespace {

// The factor that one axis gives the current density: 1 well inside the source, or a Dirac delta if it has no size.
AxisWeights density_along(const Grid& grid, const CurrentSource& current, int axis) {
  const Extent extent = extent_of(grid, current.region, axis);
  const double shift = grid.shift(current.component, axis);
  if (current.region.min[axis] < current.region.max[axis]) return integrated_weights(extent, shift);
  AxisWeights delta = point_weights(extent.low, shift);
  for (int i = delta.first; i < delta.end(); ++i) delta.at(i) /= grid.width(current.component, axis, i);
  return delta;
}

class CurrentEmitter final : public Emitter {
 public:
  CurrentEmitter(const Problem& problem, const Source& source, const CurrentSource& current)
      : problem_(problem), source_(source), current_(current) {}

  std::vector<CurrentPatch> currents() const override {
    BoxWeights density;
    for (int axis = 0; axis < problem_.grid.dimensions(); ++axis) {
      density.axes[axis] = density_along(problem_.grid, current_, axis);
    }
    const auto rule = [density, amplitude = source_.amplitude](Index3 at) {
      return Term{amplitude * density.at(at), 0};
    };
    return {{.component = current_.component, .box = density.box(), .rule = rule}};
  }

  int series_count() const override { return 1; }

  void evaluate(Step step, std::span<double> values) override {
    const double middle = is_electric(current_.component) ? 0.5 : 0;
    values[0] = value_at(source_.waveform, (static_cast<double>(step) + middle) * problem_.dt);
  }

 private:
  const Problem& problem_;
  const Source& source_;
  const CurrentSource& current_;
};

}  // namespace

std::unique_ptr<Emitter> make_emitter(const Problem& problem, const Source& source, const CurrentSource& form) {
  return std::make_unique<CurrentEmitter>(problem, source, form);
}

}  // namespace fdtd
