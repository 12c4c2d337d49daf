#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "io/config/config.hpp"
#include "solver/cuda/gpu.hpp"

namespace fdtd {

std::string version_text() {
  const std::string cuda = cuda_version();
  return fmt::format("fdtd {}\nbuild: {}\nCUDA: {}", FDTD_VERSION, FDTD_BUILD, cuda.empty() ? "off" : cuda);
}

int schema_command() {
  const std::string schema = config_schema();
  print_result(schema.ends_with('\n') ? schema : schema + "\n");
  return 0;
}

}  // namespace fdtd
