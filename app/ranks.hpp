#pragma once

#include <memory>

#include "app/commands.hpp"
#include "solver/mpi/launch.hpp"
#include "solver/run/executor.hpp"

namespace fdtd {

/// What `main` does in each of several processes that a launcher started. Only rank 0 prints and writes files.
int main_of_rank(const MpiLaunch& launch, int argc, char** argv);

int count_ranks(const RunOptions& options);

/// This process alone, or all the ranks if `options` has any.
std::unique_ptr<Executor> make_executor(const Job& job, const RunOptions& options);

}  // namespace fdtd
