#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "solver/core/memory.hpp"
#include "solver/model/problem.hpp"
#include "solver/plan/drives.hpp"
#include "solver/plan/feature.hpp"
#include "solver/plan/layout.hpp"
#include "solver/plan/recording.hpp"

namespace fdtd {

/// One array of the state, which lies in a single block of memory.
struct StoredArray {
  std::string name;
  Component component = Component::ez;  // whose samples and whose symmetry it has
  Box box;                              // ghosts included
  Strides array;
};

/// What the update of one component multiplies its curl by.
struct Gain {
  int slot = -1;       // its array in `Plan::gains`, or -1 if it is the same everywhere
  double uniform = 0;  // its value in that case
  double aspect = 1;
};

inline int gain_arrays(const std::array<Gain, component_count>& gains) {
  int count = 0;
  for (const Gain& gain : gains) count += gain.slot >= 0 ? 1 : 0;
  return count;
}

/// A problem turned into arrays and lists: all that a kernel needs, and nothing that changes while it runs.
struct Plan {
  const Problem* problem = nullptr;
  Precision precision = Precision::float32;
  Share share;
  Layout layout;

  std::array<Gain, component_count> gain_of{};
  ZeroedMemory gains;   // laid out like the fields
  ZeroedMemory tables;  // the coefficients of lossy zones and the CPML

  std::vector<Feature> features;  // by stage, and within one in the order in which they act
  std::vector<StoredArray> state;
  std::int64_t state_size = 0;  // in samples

  Drives drives;
  Recording recording;
  int batch_steps = 1;  // how many steps the buffers of drives and taps hold

  const Grid& grid() const { return problem->grid; }
  Model model() const { return problem->grid.model; }

  /// Reads one value of `gains` or `tables`.
  double value(const ZeroedMemory& memory, std::int64_t offset) const {
    return precision == Precision::float32 ? memory.as<float>()[offset] : memory.as<double>()[offset];
  }
  double gain(Component c, Index3 at) const {
    const Gain& entry = gain_of[index_of(c)];
    return entry.slot < 0 ? entry.uniform : value(gains, layout.fields.nth(entry.slot).offset(at));
  }
};

/// Meshes a rank's share of a problem. The problem must outlive the plan.
std::shared_ptr<const Plan> make_plan(const Problem& problem, Precision precision, const Share& share);

/// Calls `visit(float{})` or `visit(double{})`.
template <class Visit>
auto with_precision(Precision precision, const Visit& visit) {
  return precision == Precision::float32 ? visit(float{}) : visit(double{});
}

}  // namespace fdtd
