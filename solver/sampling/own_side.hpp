#pragma once

#include <optional>
#include <vector>

#include "solver/sampling/metal.hpp"

// Linear interpolation shares a point among the samples around it, and some of those may lie across metal.
//
// - Along an axis on which a component lies on the nodes (tangential E, normal H), both samples belong to the point's
//   own cell. One on metal is 0, as the field is there, and the weights stay.
// - Along any other axis (normal E, tangential H) one sample belongs to the next cell, and the field jumps if metal
// lies
//   between. Its share then goes to the point's own cell, as it does at a conducting wall.
// - A slanted wall can also cut a cell in two. The samples of the far part get nothing.
namespace fdtd {

/// The weight of a sample of `c`, integrated over extents in cells, if metal makes it differ from the linear one.
std::optional<double> own_side_weight(const Metal& metal, Component c, const Extents& extents, Index3 at);

/// The weights with which to read `c` at a point, for each sample in the box of its `point_weights`, x fastest.
/// Nothing if they are the linear ones.
std::optional<std::vector<double>> own_side_weights(const Metal& metal, Component c, const Vec3& point);

}  // namespace fdtd
