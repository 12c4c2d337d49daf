#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/cuda/block_shape.hpp"
#include "solver/model/job.hpp"
#include "solver/plan/split.hpp"
#include "solver/sampling/monitors/taps.hpp"
#include "solver/stepping/stepper.hpp"

namespace fdtd {

struct Plan;

/// Meshes a problem, which must outlive the plan. Any number of steppers can share one plan.
std::shared_ptr<const Plan> make_plan(const Problem& problem, Precision precision);

/// The bytes that the solver allocates, without snapshots in flight.
struct MemoryNeed {
  std::int64_t host = 0;
  std::int64_t device = 0;
};

struct Kernel {
  std::string backend;  // cpu or cuda
  std::string name;
  int state_copies = 1;  // 2 if it writes a pass's result beside its input
  std::function<std::unique_ptr<Stepper>(const std::shared_ptr<const Plan>&)> make_stepper{};

  // Only the kernels with one thread for each sample have these.
  std::optional<BlockShape> block{};
  std::unique_ptr<Stepper> (*make_stepper_with)(const std::shared_ptr<const Plan>&, BlockShape) = nullptr;

  std::string full_name() const { return backend + "/" + name; }
  /// The same kernel with another shape of block.
  Kernel with_block(BlockShape shape) const;
};

/// The kernels that can run on this machine, `cpu/reference` first. Each runs every model. Starts CUDA, if there is a
/// GPU.
std::vector<Kernel> available_kernels();
/// Why a kernel is not among them; empty if it is.
std::string why_unavailable(const Kernel& kernel);

/// `name` is a full name, such as cpu/blocked.
const Kernel& kernel_named(const std::string& name);
/// By the order in which `auto` tries them.
bool is_slower(const Kernel& kernel, const Kernel& other);

/// Predicts without meshing.
MemoryNeed memory_need(const Problem& problem, std::span<const Tap> taps, Precision precision, const Kernel& kernel,
                       const Share& share = {});

struct KernelChoice {
  Kernel kernel;
  std::string device;  // the processor's name
  std::string reason;  // why `auto` passed over a faster kernel; else empty
};

/// A process's part of the grid, and of its machine.
struct RankResources {
  Share share;
  int ranks_on_node = 1;
  int threads = 0;  // unless the job says; 0 is one for each core
  int ranks_on_gpu = 1;
};

/// Why a resources's share does not fit on a kernel; empty if it does. The ranks on a GPU get equal parts of
/// `free_on_gpu`.
std::string memory_shortage(const Problem& problem, std::span<const Tap> taps, Precision precision,
                            const Kernel& kernel, const RankResources& resources, std::int64_t free_on_gpu);

/// Whether `choose_kernel` would try a GPU. Throws as it does if no kernel can run here.
bool would_try_gpu(const RunSettings& settings);

/// Resolves `auto`. Throws InputError if the kernel is unknown, cannot run here, or would not fit in memory.
KernelChoice choose_kernel(const Problem& problem, std::span<const Tap> taps, const RunSettings& settings,
                           const RankResources& resources = {});

/// Sets the threads of meshing and of `cpu/blocked` for the calling thread; 0 is one for each core.
void use_threads(int threads);

}  // namespace fdtd
