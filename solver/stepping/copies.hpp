#pragma once

#include <cmath>

#include "solver/plan/ghosts.hpp"
#include "solver/plan/images.hpp"
#include "solver/plan/stepper.hpp"

// Operations that move samples of the state, or only look at them.
namespace fdtd {

template <class Real>
struct CopySamples {
  const Real* source;
  Array from;
  Real* target;
  Array to;

  FDTD_PORTABLE void operator()(Index3 at) const { target[to.offset(at)] = source[from.offset(at)]; }
};

template <class Real>
struct RefreshGhosts {
  Grid grid;
  Real* state;

  FDTD_PORTABLE void operator()(const GhostBlock& block, Index3 at) const {
    SampleImage image = image_of(grid, block.component, at);
    if (block.remote_axis >= 0) image.at[block.remote_axis] = at[block.remote_axis];
    const Real value = block.held.contains(image.at) ? state[block.array.offset(image.at)] : 0;
    state[block.array.offset(at)] = image.sign > 0 ? value : -value;
  }
};

/// Fills the dense array of a snapshot, over a box that counts its samples from 0.
template <class Real>
struct TakeFrame {
  Grid grid;
  FrameRequest request;
  const Real* state;
  Array field;
  Array frame;
  Real* values;

  FDTD_PORTABLE void operator()(Index3 pixel) const {
    const Component c = request.component;
    const Index3 stride = request.stride;
    const Index3 at = request.box.lo + Index3{pixel.x * stride.x, pixel.y * stride.y, pixel.z * stride.z};
    // Adding 0 drops the sign of a zero, the one thing in which kernels may differ.
    values[frame.offset(pixel)] = (request.on_nodes ? node_value(c, at) : state[field.offset(at)]) + Real{0};
  }

 private:
  FDTD_PORTABLE Real node_value(Component c, Index3 node) const {
    Index3 first = node;
    Real share = 1;
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      if (!is_staggered(c, axis)) continue;
      --first[axis];
      share /= 2;
    }
    Real sum = 0;
    for (int z = first.z; z <= node.z; ++z) {
      for (int y = first.y; y <= node.y; ++y) {
        for (int x = first.x; x <= node.x; ++x) sum += share * sample(c, {x, y, z});
      }
    }
    return sum;
  }

  // Beyond any other wall lie ghosts. A conductor mirrors a staggered sample as it is.
  FDTD_PORTABLE Real sample(Component c, Index3 at) const {
    for (int axis = 0; axis < grid.dimensions(); ++axis) {
      if (!is_staggered(c, axis)) continue;
      if (at[axis] < 0 && grid.walls[axis][0].conducts()) ++at[axis];
      if (at[axis] == grid.cells[axis] && grid.walls[axis][1].conducts()) --at[axis];
    }
    return state[field.offset(at)];
  }
};

/// Lowers `first` to the place within `box` of the first sample that is not finite.
template <class Real>
struct FindNonFinite {
  const Real* state;
  Array field;
  Box box;
  unsigned long long* first;

  FDTD_PORTABLE void operator()(Index3 at) const {
    if (std::isfinite(state[field.offset(at)])) return;
    const auto place = static_cast<unsigned long long>(box.offset(at));
#ifdef __CUDA_ARCH__
    atomicMin(first, place);
#else
    unsigned long long seen = __atomic_load_n(first, __ATOMIC_RELAXED);
    while (place < seen &&
           !__atomic_compare_exchange_n(first, &seen, place, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
  }
};

}  // namespace fdtd
