#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/hdf5/h5.hpp"
#include "solver/core/sample_axis.hpp"
#include "solver/model/grid.hpp"

// The coordinates of datasets, as HDF5 dimension scales. `path` names the file in messages.
namespace fdtd {

/// The nodes, as /grid/x, /grid/y and /grid/z.
void write_grid(hid_t file, const std::filesystem::path& path, const Grid& grid);
/// Makes those the scales of a dataset over all nodes.
void attach_grid(hid_t file, hid_t dataset, int dimensions);

/// Gives the last dimensions of the dataset `name` scales of their own, in the group /coordinates/`name`.
void write_scales(hid_t file, const std::filesystem::path& path, const std::string& name,
                  const std::vector<SampleAxis>& axes);
/// Removes those of all datasets in a group.
void remove_scales(hid_t file, const std::string& group);

/// The attributes `origin` and `spacing`, if the values are evenly spaced.
void describe_if_even(hid_t dataset, const std::vector<SampleAxis>& axes);

}  // namespace fdtd
