#pragma once

#include <filesystem>

#include "solver/run/simulation.hpp"

namespace fdtd {

/// Replaces the file in one step, once the new one is safely on the disk.
void write_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper, const LoopState& state);

/// Returns the checkpoint's step. Throws InputError with the reason if it is damaged or `job` cannot go on from it.
Step verify_checkpoint(const std::filesystem::path& file, const Job& job);

/// Fills a fresh stepper from a verified checkpoint.
LoopState restore_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper);

}  // namespace fdtd
