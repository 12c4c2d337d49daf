#pragma once

#include <functional>

#include "solver/core/dataset.hpp"
#include "solver/core/index_range.hpp"
#include "solver/core/sample_axis.hpp"

namespace fdtd {

/// Gives any part of a flat array.
using BandReader = std::function<std::vector<Complex>(IndexRange)>;

inline std::vector<Complex> join_bands(const BandReader& read, std::int64_t size) {
  std::vector<Complex> values;
  values.reserve(size);
  for (const IndexRange band : bands_of(size)) {
    const std::vector<Complex> part = read(band);
    values.insert(values.end(), part.begin(), part.end());
  }
  return values;
}

/// A complex dataset that may be too large for memory, so its values are worked out as they are asked for.
struct BandedDataset {
  Dataset heading;  // all but the values
  BandReader read;
  std::vector<SampleAxis> axes{};  // x first: those of its last dimensions

  std::int64_t size() const {
    std::size_t product = 1;
    for (const std::size_t length : heading.shape) product *= length;
    return static_cast<std::int64_t>(product);
  }

  /// Its coordinates become the attributes x, y and z.
  Dataset whole() const {
    Dataset dataset = heading;
    dataset.values = join_bands(read, size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      std::vector<double> coordinates(axes[axis].count);
      for (std::int64_t i = 0; i < axes[axis].count; ++i) coordinates[i] = axes[axis].coordinate(i);
      dataset.attributes[std::string(1, "xyz"[axis])] = std::move(coordinates);
    }
    return dataset;
  }
};

}  // namespace fdtd
