#pragma once

#include <filesystem>

#include "io/hdf5/h5.hpp"
#include "solver/model/job.hpp"
#include "solver/stepping/stepper.hpp"

// The group /state of a checkpoint: a dataset for each array of a stepper. A pole's has only the chunks that it fills.
namespace fdtd {

/// `path` is the file's name, for the check of the room on its disk.
void save_state(hid_t file, const std::filesystem::path& path, const Job& job, Stepper& stepper);

/// Fills a fresh stepper. If the file was written under `older_rules`, a pole that it lacks stays at rest.
void load_state(hid_t file, const Job& job, bool older_rules, Stepper& stepper);

/// Throws h5::Error if the dataset is missing or has another shape.
h5::Id open_with_shape(hid_t file, const std::string& name, const h5::Shape& shape);

}  // namespace fdtd
