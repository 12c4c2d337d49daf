#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/core/box.hpp"
#include "solver/core/component.hpp"
#include "solver/core/dataset.hpp"
#include "solver/core/index_range.hpp"

namespace fdtd {

/// One array of a stepper's state. Every kernel has the same ones for a problem, in the plan's precision.
struct StateArray {
  std::string name;  // a component's name, or one such as "Ez.cpml.x_min" or "Ez.pole0.current"
  Box box;           // by global indices
};

/// What a snapshot takes of one component: every `stride`-th index of `box`, from `box.lo`.
struct FrameRequest {
  Component component = Component::ez;
  Box box;
  Index3 stride{1, 1, 1};
  bool on_nodes = false;  // `box` counts nodes, and each gets the mean of the adjacent samples

  Index3 shape() const {
    const Index3 n = box.shape();
    return {ceil_div(n.x, stride.x), ceil_div(n.y, stride.y), ceil_div(n.z, stride.z)};
  }
};

/// Values on their way to the host, while stepping goes on. It may outlive its stepper.
class PendingFrame {
 public:
  virtual ~PendingFrame() = default;
  /// Blocks until they have arrived, x fastest, in the plan's precision. Any one thread may call it.
  virtual std::span<const std::byte> wait() = 0;
};

struct SampleLocation {
  Component component = Component::ez;
  Index3 at;
};

/// A kernel at work on one plan. All give the same bits.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Sets the initial fields and records step 0. A resumed run calls `write` and `write_sums` instead.
  virtual void start() = 0;
  /// Goes from step `first` to step `first + count`, and returns the seconds that took, by the device's clock.
  virtual double advance(Step first, Step count) = 0;
  /// The steps in one pass over memory. Any count works, and multiples of this one are the fastest.
  virtual int depth() const = 0;

  /// What the trace taps recorded since the last call: a row a step, holding each trace tap's samples in turn.
  virtual std::vector<double> take_traces() = 0;
  /// The sums of a spectrum tap, by its index in `make_taps`, as [frequency][sample].
  virtual std::vector<Complex> read_spectrum(int tap) = 0;
  virtual void write_spectrum(int tap, std::span<const Complex> sums) = 0;
  /// A part of those sums. A stepper overrides these two so that the rest need not be in memory.
  virtual std::vector<Complex> read_sums(int tap, IndexRange range) {
    const std::vector<Complex> all = read_spectrum(tap);
    return {all.begin() + range.first, all.begin() + range.end()};
  }
  virtual void write_sums(int tap, std::int64_t first, std::span<const Complex> sums) {
    std::vector<Complex> all = read_spectrum(tap);
    std::copy(sums.begin(), sums.end(), all.begin() + first);
    write_spectrum(tap, all);
  }

  /// The energy that the scheme conserves, in partial sums whose order and values depend on the problem alone.
  virtual std::vector<double> energy_terms() = 0;
  /// The first field sample that is infinite or not a number.
  virtual std::optional<SampleLocation> find_non_finite() = 0;

  virtual std::unique_ptr<PendingFrame> capture(const FrameRequest& request) = 0;

  virtual std::vector<StateArray> arrays() const = 0;
  /// Copies a part of `arrays()[array].box`, x fastest.
  virtual void read(int array, const Box& box, std::span<std::byte> values) = 0;
  virtual void write(int array, const Box& box, std::span<const std::byte> values) = 0;

  /// The sum of `energy_terms`, in J (2D: J/m).
  double energy() {
    double sum = 0;
    for (const double term : energy_terms()) sum += term;
    return sum;
  }
};

}  // namespace fdtd
