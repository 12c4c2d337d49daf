#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "solver/core/errors.hpp"
#include "solver/lattice/weights.hpp"
#include "solver/sampling/sources/emitter.hpp"
#include "solver/sampling/sources/huygens.hpp"
#include "solver/sampling/sources/incident_line.hpp"
#include "solver/sampling/sources/ray.hpp"

namespace fdtd {
namespace {

constexpr int stencil_points = 6;

// An incident component, from the line's field f at the same distance along the ray: value f + curvature f''.
// The derivative is by the line's cells.
struct IncidentMix {
  double value = 0;
  double curvature = 0;
};

// Appends the terms that give `mix` at `position` among the series, by Lagrange's polynomial on the nearest `points`.
void append_interpolation(std::vector<Term>& terms, double position, int points, const IncidentMix& mix) {
  const int first = static_cast<int>(std::floor(position + 1 - points / 2.0));
  for (int i = first; i < first + points; ++i) {
    double value = 1;
    double slope = 0;
    double curvature = 0;
    for (int j = first; j < first + points; ++j) {
      if (j == i) continue;
      curvature = (curvature * (position - j) + 2 * slope) / (i - j);
      slope = (slope * (position - j) + value) / (i - j);
      value = value * (position - j) / (i - j);
    }
    terms.push_back({mix.value * value + mix.curvature * curvature, i});
  }
}

// The faces of the box. Where it reaches a wall or closes on itself through a periodic seam, it has none.
std::vector<HuygensPlane> faces_of(const Grid& grid, const PlaneWave& wave, const Ray& ray) {
  std::vector<HuygensPlane> faces;
  for (int axis = 0; axis < grid.dimensions(); ++axis) {
    const Extent extent = extent_of(grid, wave.region, axis);
    const char name = "xyz"[axis];
    if (extent.high - extent.low < 1) {
      throw InputError(fmt::format("the plane wave's box covers less than a cell along {}; make it larger", name));
    }
    for (const int inward : {1, -1}) {
      const double position = inward > 0 ? extent.low : extent.high;
      const bool inside =
          grid.is_periodic(axis) ? !extent.is_whole_period : position > 0 && position < grid.cells[axis];
      if (inside) {
        faces.push_back(HuygensPlane::at(axis, inward, position));
      } else if (inward * ray.direction[axis] > 0) {
        throw InputError(fmt::format(
            "the plane wave enters its box through the {0}_{1} face, but the box reaches the grid's edge there; move "
            "that face inside the grid, or use a direction with no part along {0}",
            name, inward > 0 ? "min" : "max"));
      }
    }
  }
  return faces;
}

IncidentLine::Layout lay_out_line(const Problem& problem, const Ray& ray) {
  // The currents read the wave up to half a cell outside the box, and the interpolation reaches further.
  double overhang = 0;
  for (int axis = 0; axis < 3; ++axis) {
    overhang = std::max(overhang, std::abs(ray.direction[axis]) * ray.cell[axis] / 2);
  }
  const int margin = static_cast<int>(std::ceil(overhang / ray.spacing + 0.51)) + stencil_points / 2 - 1;
  return {.nodes = static_cast<int>(std::ceil(ray.length / ray.spacing)) + 2 * margin + 2,
          .reference = static_cast<double>(margin),
          .transit = ray.spacing / ray.speed,
          .dt = problem.dt};
}

// Its series are E on each node of the incident line, then H.
class PlaneWaveEmitter final : public Emitter {
 public:
  PlaneWaveEmitter(const Problem& problem, const Source& source, const PlaneWave& wave)
      : grid_(problem.grid),
        wave_(wave),
        amplitude_(source.amplitude),
        ray_(trace_ray(problem, wave)),
        faces_(faces_of(grid_, wave, ray_)),
        layout_(aligned(lay_out_line(problem, ray_))),
        line_(source.waveform, layout_) {}

  std::vector<CurrentPatch> currents(const std::shared_ptr<const Metal>& /*metal*/) const override {
    std::vector<CurrentPatch> patches;
    for (const HuygensPlane& face : faces_) {
      for (const PoyntingTerm& term : poynting_terms(grid_.model, face.axis)) {
        add_patch(patches, face, term, term.e);
        add_patch(patches, face, term, term.h);
      }
    }
    return patches;
  }

  int series_count() const override { return 2 * layout_.nodes; }
  std::unique_ptr<Emitter> copy() const override { return std::make_unique<PlaneWaveEmitter>(*this); }

  void evaluate(Step step, std::span<double> values) override {
    line_.move_to(step);
    std::copy_n(line_.e().data(), layout_.nodes, values.data());
    std::copy_n(line_.h().data(), layout_.nodes, values.data() + layout_.nodes);
  }

 private:
  bool follows_an_axis() const { return std::ranges::count(ray_.direction, 0.0) == 2; }

  // Along an axis the line's nodes are put on the grid's, wherever the box starts, so nothing is interpolated.
  IncidentLine::Layout aligned(IncidentLine::Layout layout) const {
    if (!follows_an_axis()) return layout;
    const double start = dot(ray_.direction, ray_.start);
    layout.reference = 1 + start - std::floor(start);
    if (const auto axis = ray_.graded_axis) {
      for (int cell = 0; cell < layout.nodes; ++cell) {
        const double middle = ray_.direction[*axis] * (std::floor(start) + cell - 0.5);
        layout.cells.push_back(grid_.width_at(*axis, middle) / ray_.spacing);
      }
    }
    return layout;
  }

  // E and H are normal to the grid's K, whose direction is not quite n: it is n + tilt d^2/ds^2, with s in line cells.
  IncidentMix incident(Component c) const {
    const Vec3& n = ray_.direction;
    const Vec3& p = wave_.polarization;
    Vec3 tilt{};
    for (int i = 0; i < 3; ++i) tilt[i] = n[i] * (std::pow(n[i] * ray_.cell[i] / ray_.spacing, 2) - 1) / 24;
    const int axis = axis_of(c);
    if (is_electric(c)) return {p[axis], -n[axis] * dot(tilt, p)};
    return {cross(n, p)[axis] / ray_.impedance, cross(tilt, p)[axis] / ray_.impedance};
  }

  // Where a sample lies among the series.
  double series_position(Component c, Index3 at) const {
    double distance = 0;
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      distance += ray_.direction[axis] * (at[axis] + grid_.shift(c, axis) - ray_.start[axis]) * ray_.cell[axis];
    }
    return layout_.reference + distance / ray_.spacing + (is_electric(c) ? 0 : layout_.nodes - 0.5);
  }

  Box total_field_samples(Component c) const {
    BoxWeights inside;
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      const Extent extent = extent_of(grid_, wave_.region, axis);
      inside.axes[axis] = extent.is_whole_period ? overlap_weights(grid_, c, axis, extent)
                                                 : enclosed_weights(extent, grid_.shift(c, axis));
    }
    return inside.box();
  }

  // The current on one component of `term`, which the incident value of the other drives.
  void add_patch(std::vector<CurrentPatch>& patches, const HuygensPlane& face, const PoyntingTerm& term,
                 Component driven) const {
    const bool on_e = driven == term.e;
    const Component partner = on_e ? term.h : term.e;
    const IncidentMix mix = incident(partner);
    if (mix.value == 0 && mix.curvature == 0) return;

    CurrentPatch patch{driven, total_field_samples(driven), follows_an_axis() ? 1 : stencil_points};
    patch.box.lo[face.axis] = on_e ? face.layers.e : face.layers.h;
    patch.box.hi[face.axis] = patch.box.lo[face.axis] + 1;
    patch.terms.reserve(static_cast<std::size_t>(patch.box.size() * patch.terms_per_sample));
    for_each_sample(patch.box, [&](Index3 at) {
      double scale = amplitude_ * face.coupling(grid_, term, driven);
      for (const int across : {(face.axis + 1) % 3, (face.axis + 2) % 3}) {
        scale *= share_inside(grid_, driven, across, at[across]);
      }
      at[face.axis] = on_e ? face.layers.h : face.layers.e;
      append_interpolation(patch.terms, series_position(partner, at), patch.terms_per_sample,
                           {scale * mix.value, scale * mix.curvature});
    });
    patches.push_back(std::move(patch));
  }

  const Grid& grid_;
  const PlaneWave& wave_;
  double amplitude_;
  Ray ray_;
  std::vector<HuygensPlane> faces_;
  IncidentLine::Layout layout_;
  IncidentLine line_;
};

}  // namespace

std::unique_ptr<Emitter> make_emitter(const Problem& problem, const Source& source, const PlaneWave& form) {
  return std::make_unique<PlaneWaveEmitter>(problem, source, form);
}

}  // namespace fdtd
