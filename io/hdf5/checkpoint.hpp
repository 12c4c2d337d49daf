#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "solver/run/simulation.hpp"

namespace fdtd {

/// Replaces the file in one step, once the new one is safely on the disk.
void write_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper, const LoopState& state);

/// Returns the checkpoint's step. Throws InputError with the reason if it is damaged or `job` cannot go on from it.
Step verify_checkpoint(const std::filesystem::path& file, const Job& job);

/// A warning, if a verified checkpoint was written under rules that put this problem on the grid otherwise.
std::optional<std::string> warn_of_revised_rules(const std::filesystem::path& file, const Problem& problem);

/// Fills a fresh stepper from a verified checkpoint.
LoopState restore_checkpoint(const std::filesystem::path& file, const Job& job, Stepper& stepper);

}  // namespace fdtd
