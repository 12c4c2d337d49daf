#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What the rest of the program may know of CUDA. These work in a build without it, too.
namespace fdtd {

struct GpuInfo {
  std::string name;
  int capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  std::int64_t memory = 0;
  std::int64_t shared_memory = 0;  // the most that one block may have
  int ordinal = 0;                 // CUDA's number for it
  std::string uuid{};              // 16 bytes, the same in every process
};

struct GpuSurvey {
  std::vector<GpuInfo> gpus;
  std::string why_none;  // the cause and the remedy, if there is no usable GPU
};

/// Looks once, and remembers.
const GpuSurvey& survey_gpus();

/// Such as "13.0"; empty in a build without CUDA.
std::string cuda_version();

/// Chooses among the surveyed GPUs, counting round and round. The default is the first.
void select_gpu(int index);
const GpuInfo& gpu_in_use();

/// The free bytes of the GPU in use. Starts CUDA.
std::int64_t free_gpu_memory();

/// Names a span of time in Nsight's timeline.
class ProfileRange {
 public:
  explicit ProfileRange(const char* name);
  ~ProfileRange();
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;
};

}  // namespace fdtd
