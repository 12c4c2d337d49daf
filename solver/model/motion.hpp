#pragma once

#include "solver/model/frame.hpp"

namespace fdtd {

/// The shape whose coordinates in `motion` are those that `shape` has in the grid's axes. It takes the simplest form
/// that can hold it, so a box that is turned by a quarter is still a `BoxShape`. A shape that is infinite at a slant to
/// the grid is cut off well outside `extent`.
Shape moved(Shape shape, const LocalFrame& motion, const Region& extent, int dimensions);

}  // namespace fdtd
