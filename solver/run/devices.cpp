#include "solver/run/devices.hpp"

#include <algorithm>
#include <fstream>
#include <optional>

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include "solver/cpu/simd.hpp"

namespace fdtd {
namespace {

// What follows `key` on its line in a file of /proc or /sys.
std::string system_value(const std::string& file, const std::string& key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = line.find_first_not_of(" \t:", key.size());
    return start == std::string::npos ? "" : line.substr(start);
  }
  return "";
}

std::optional<std::int64_t> system_number(const std::string& file, const std::string& key = "") {
  const std::string text = system_value(file, key);
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  return std::stoll(text);
}

}  // namespace

// The least of what the machine has, what a container or batch queue allows, and what ulimit does.
std::int64_t free_host_memory(int processes) {
  constexpr std::int64_t kibibyte = 1024;
  const std::int64_t physical = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  std::int64_t free = system_number("/proc/meminfo", "MemAvailable").value_or(physical / kibibyte) * kibibyte;

  const std::string own_group = "/sys/fs/cgroup" + system_value("/proc/self/cgroup", "0::");
  for (const std::string& group : {own_group, std::string("/sys/fs/cgroup")}) {
    if (const auto limit = system_number(group + "/memory.max")) {
      free = std::min(free, *limit - system_number(group + "/memory.stat", "anon ").value_or(0));
    }
  }
  free /= processes;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::int64_t mapped = system_number("/proc/self/status", "VmSize").value_or(0) * kibibyte;
    free = std::min(free, static_cast<std::int64_t>(limit.rlim_cur) - mapped);
  }
  return std::max<std::int64_t>(free, 0);
}

CpuInfo describe_cpu() {
  const std::string name = system_value("/proc/cpuinfo", "model name");
  return {name.empty() ? "CPU" : name, omp_get_num_procs(), simd_name(), free_host_memory()};
}

}  // namespace fdtd
