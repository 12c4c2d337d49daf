#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "solver/model/job.hpp"
#include "solver/run/executor.hpp"
#include "solver/run/record.hpp"

namespace fdtd {

/// The sink that writes a file for each snapshot, and fields.pvd, which lists them for ParaView. With `resume` it
/// keeps the frames up to that step. Keeps references to `job`, which must have snapshots, and to `executor`.
std::unique_ptr<Sink> make_vtk_sink(const std::filesystem::path& folder, const Job& job, Executor& executor,
                                    std::optional<Step> resume);

}  // namespace fdtd
