#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "solver/mesh/mixture.hpp"
#include "solver/mesh/row.hpp"
#include "solver/model/pixels.hpp"

namespace fdtd::mesh {

/// Averages the cells of a row that lie in a map, straight from its pixels. It finds what `Smoother` would without any
/// rays, since the volumes and interfaces of pixels along the grid are products of a factor for each axis.
class MapRow {
 public:
  /// Starts on the samples of `request`, whose cells fill `cells`. Fails unless an unturned map holds all of those and
  /// nothing shows above it. With `is_plain`, the field counts as lying along every face.
  bool start(const Scene& scene, const RowRequest& request, Stack stack, const Region& cells, bool is_plain);

  /// The medium of sample `x`, and how many from there on surely share it. Nothing if its cell needs rays: it is
  /// partly pec, or shapes show through the map.
  std::optional<MediumRun> run_from(int x);

 private:
  /// The part of a cell that lies in one pixel along an axis.
  struct Slice {
    double share;
    double windowed_share;
    double face_weight;  // of the face to the next pixel
  };
  /// How a cell is cut along one axis.
  struct Slices {
    int first = 0;  // the pixel of the first slice
    std::vector<Slice> list;
  };
  struct Substance {
    const Layer* layer = nullptr;
    double eps_or_mu = 0;
    bool operator==(const Substance&) const = default;
  };
  /// The sums across the row over the pixels at one x.
  struct Column {
    bool is_uniform = true;
    bool needs_rays = false;
    double mean = 0;
    double mean_inverse = 0;
    Vec3 steps{};  // in permittivity: to the next column, and within this one along y and z
  };

  bool find_layers(Stack stack, const Region& cells);
  void slice(int axis, int sample);
  void read_pixels(int first, int last);
  void sum_columns();
  double step_between(const Substance& a, const Substance& b) const;
  const Substance& pixel(int x, int y, int z) const;
  Medium medium_of(const Substance& substance) const;
  Substance substance_at_sample() const;
  std::optional<Medium> average();

  const Scene* scene_ = nullptr;
  RowRequest request_{};
  const BandMedia* band_ = nullptr;
  bool is_plain_ = false;

  const PlacedMap* map_ = nullptr;
  std::optional<Pixels> lattice_;
  const Layer* top_ = nullptr;
  std::vector<const Layer*> by_label_;
  const Layer* below_ = nullptr;  // null unless one layer fills all that is under the map

  std::array<Slices, 3> slices_;
  Box box_;  // of the pixels that the row meets
  std::vector<Substance> pixels_;
  std::vector<Column> columns_;
  Place place_;
  Mixture mixture_;
};

}  // namespace fdtd::mesh
