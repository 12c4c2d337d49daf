#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "io/config/config.hpp"
#include "solver/cuda/gpu.hpp"
#include "solver/mpi/communicator.hpp"

namespace fdtd {

std::string version_text() {
  const std::string cuda = cuda_version();
  const std::string mpi = mpi_version();
  return fmt::format("fdtd {}\nbuild: {}\nCUDA: {}\nMPI: {}", FDTD_VERSION, FDTD_BUILD, cuda.empty() ? "off" : cuda,
                     mpi.empty() ? "off" : mpi);
}

int schema_command() {
  const std::string schema = config_schema();
  print_result(schema.ends_with('\n') ? schema : schema + "\n");
  return 0;
}

}  // namespace fdtd
