#include "io/hdf5/scales.hpp"

#include <hdf5_hl.h>

#include "io/hdf5/scene.hpp"
#include "solver/lattice/sample_axes.hpp"

namespace fdtd {
namespace {

std::string axis_name(std::size_t axis) { return {"xyz"[axis]}; }

h5::Id write_scale(hid_t file, const std::filesystem::path& path, const std::string& group, std::size_t axis,
                   const SampleAxis& samples) {
  require_room_in(file, path, samples.count * std::int64_t{sizeof(double)});
  const h5::Shape shape{static_cast<hsize_t>(samples.count)};
  h5::Id scale = h5::create_dataset(file, group + "/" + axis_name(axis), H5T_NATIVE_DOUBLE, shape);
  std::int64_t next = 0;
  for (const h5::Block& block : h5::split(shape, 1 << 16)) {
    std::vector<double> coordinates(block.size());
    for (double& coordinate : coordinates) coordinate = samples.coordinate(next++);
    h5::write(scale, block, H5T_NATIVE_DOUBLE, coordinates.data());
  }
  h5::set_attribute(scale, "units", std::string("m"));
  h5::check(H5DSset_scale(scale, axis_name(axis).c_str()));
  return scale;
}

void attach_scale(hid_t dataset, hid_t scale, std::size_t axis) {
  const auto dimension = static_cast<unsigned>(h5::shape_of(dataset).size() - 1 - axis);
  h5::check(H5DSattach_scale(dataset, scale, dimension));
  h5::check(H5DSset_label(dataset, dimension, axis_name(axis).c_str()));
}

}  // namespace

void write_grid(hid_t file, const std::filesystem::path& path, const Grid& grid) {
  const std::vector<SampleAxis> axes = sample_axes(grid, Component::u, grid.nodes());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) write_scale(file, path, "grid", axis, axes[axis]);
}

void attach_grid(hid_t file, hid_t dataset, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) attach_scale(dataset, h5::open(file, "grid/" + axis_name(axis)), axis);
}

void write_scales(hid_t file, const std::filesystem::path& path, const std::string& name,
                  const std::vector<SampleAxis>& axes) {
  const h5::Id dataset = h5::open(file, name);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    attach_scale(dataset, write_scale(file, path, "coordinates/" + name, axis, axes[axis]), axis);
  }
}

void remove_scales(hid_t file, const std::string& group) {
  const std::string scales = "coordinates/" + group;
  if (h5::exists(file, scales)) h5::check(H5Ldelete(file, scales.c_str(), H5P_DEFAULT));
}

void describe_if_even(hid_t dataset, const std::vector<SampleAxis>& axes) {
  if (const auto even = as_even(axes)) {
    h5::set_attribute(dataset, "origin", even->origin);
    h5::set_attribute(dataset, "spacing", even->spacing);
  }
}

}  // namespace fdtd
