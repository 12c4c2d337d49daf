#include <cstdlib>

#include <nvtx3/nvToolsExt.h>

#include "solver/cuda/gpu.hpp"
#include "solver/cuda/runtime.cuh"

namespace fdtd {
namespace {

constexpr int oldest_capability = 75;  // Turing
int selected_gpu = 0;

int attribute_of(int device, cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "describing the GPU");
  return value;
}

GpuInfo describe_gpu(int device) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, device), "describing the GPU");
  return {.name = properties.name,
          .capability = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory = static_cast<std::int64_t>(properties.totalGlobalMem),
          .shared_memory = attribute_of(device, cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .ordinal = device,
          .uuid = std::string(properties.uuid.bytes, sizeof(properties.uuid.bytes))};
}

GpuSurvey take_survey() {
  // Otherwise each kernel is loaded at its first launch, inside the first timed batch.
  setenv("CUDA_MODULE_LOADING", "EAGER", 0);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  GpuSurvey survey;
  for (int device = 0; status == cudaSuccess && device < count; ++device) {
    const GpuInfo gpu = describe_gpu(device);
    if (gpu.capability >= oldest_capability) survey.gpus.push_back(gpu);
  }
  if (status == cudaErrorInsufficientDriver) {
    survey.why_none = "there is no NVIDIA driver, or it is older than CUDA " + cuda_version() + " needs";
  } else if (status != cudaSuccess) {
    survey.why_none = std::string(cudaGetErrorString(status)) + "; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  } else if (survey.gpus.empty()) {
    survey.why_none = "no GPU here is of the Turing generation or newer";
  }
  cudaGetLastError();
  return survey;
}

}  // namespace

const GpuSurvey& survey_gpus() {
  static const GpuSurvey survey = take_survey();
  return survey;
}

std::string cuda_version() {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

void select_gpu(int index) { selected_gpu = index; }

const GpuInfo& gpu_in_use() {
  const GpuSurvey& survey = survey_gpus();
  if (survey.gpus.empty()) throw InputError(survey.why_none);
  return survey.gpus[selected_gpu % survey.gpus.size()];
}

void enter_gpu() { check_cuda(cudaSetDevice(gpu_in_use().ordinal), "starting the GPU"); }

std::int64_t free_gpu_memory() {
  enter_gpu();
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking for the free GPU memory");
  return static_cast<std::int64_t>(free);
}

ProfileRange::ProfileRange(const char* name) { nvtxRangePushA(name); }
ProfileRange::~ProfileRange() { nvtxRangePop(); }

}  // namespace fdtd
