#pragma once

#include <vector>

#include "solver/model/shape.hpp"

namespace fdtd {

/// The coordinates of a shape's flat faces that lie across an axis. They may repeat, and be infinite.
std::vector<double> flat_faces(const Shape& shape, int axis, int dimensions);

}  // namespace fdtd
