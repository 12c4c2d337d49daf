#pragma once

#include "solver/mpi/mpi_executor.hpp"

namespace fdtd {

/// Has each rank make a stepper for its share, and returns one for the whole grid, which passes each call on to them
/// all and joins their answers. These have the bits that one rank gives.
std::unique_ptr<Stepper> make_joined_stepper(MpiExecutor& executor, const Job& job, const Kernel& kernel);

}  // namespace fdtd
