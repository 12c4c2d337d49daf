#include "app/commands.hpp"
#include "io/config/config.hpp"

namespace fdtd {

std::vector<std::string> ConfigFlags::overrides() const {
  std::vector<std::string> all = set;
  if (!out.empty()) all.push_back(text_override("output.directory", out));
  if (!backend.empty()) all.push_back("run.backend=" + backend);
  if (!kernel.empty()) all.push_back("run.kernel=" + kernel);
  if (!precision.empty()) all.push_back("run.precision=" + precision);
  if (!threads.empty()) all.push_back("run.threads=" + threads);
  if (speedup) all.emplace_back("run.speedup=true");
  return all;
}

}  // namespace fdtd
