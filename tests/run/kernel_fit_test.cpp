#include <catch2/catch.hpp>

#include "solver/run/devices.hpp"
#include "solver/run/executor.hpp"

namespace fdtd {
namespace {

TEST_CASE("ranks that share a GPU divide its free memory", "[run]") {
  const Problem problem{.grid = {.model = Model::maxwell3d, .cells = {100, 100, 400}}, .dt = 1e-9, .steps = 1};
  const Kernel& blocked = kernel_named("cuda/blocked");
  const Kernel& global = kernel_named("cuda/global");
  const Share share{1, 4};
  const std::int64_t free = 3 * memory_need(problem, Precision::float32, blocked, share).device;
  const auto shortage = [&](const Kernel& kernel, int ranks_on_gpu) {
    return memory_shortage(problem, Precision::float32, kernel, {.share = share, .ranks_on_gpu = ranks_on_gpu}, free);
  };

  CHECK(shortage(blocked, 3).empty());
  CHECK_THAT(shortage(blocked, 4), Catch::Contains("GPU memory") && Catch::Contains("each of the 4 ranks"));
  CHECK(shortage(global, 4).empty());
  CHECK(shortage(kernel_named("cpu/blocked"), 4).empty());
}

// Ranks that have all agreed on a kernel.
struct AgreedExecutor final : Executor {
  int on_node = 1;

  int ranks() const override { return 1000; }
  int ranks_on_node() const override { return on_node; }
  KernelChoice choose_kernel(const RunSettings&) override { return {kernel_named("cuda/global")}; }
  std::unique_ptr<Stepper> make_stepper(const Kernel&) override { return nullptr; }
  std::vector<MaterialMap> material_maps(MapUse) override { return {}; }
  HaloCost halo_cost() const override { return {}; }
};

TEST_CASE("the snapshots of all ranks on a machine must fit in its memory", "[run]") {
  const auto rows = static_cast<int>(free_host_memory() / 10'000);  // a float for each node takes four times that
  const Job job{.problem = {.grid = {.model = Model::tmz, .cells = {10'000, rows, 1}}, .dt = 1e-9, .steps = 1},
                .output = {.snapshots = SnapshotSettings{1, {Component::ez}}}};
  AgreedExecutor executor;
  CHECK_NOTHROW(choose_kernel_for(job, executor));
  executor.on_node = 1000;
  CHECK_THROWS_WITH(choose_kernel_for(job, executor), Catch::StartsWith("output.snapshots"));
}

TEST_CASE("a run is refused if rank 0 could not gather a monitor's surface at its end", "[run]") {
  Job job{.problem = {.grid = {.model = Model::maxwell3d, .cells = {1000, 1000, 4000}}, .dt = 1e-9, .steps = 1}};
  const std::vector<double> frequencies(free_host_memory() / 16'000'000, 1e6);
  job.problem.monitors.push_back({"through", FluxMonitor{{{0, 0, 2000}, {1000, 1000, 2000}}, frequencies}});
  AgreedExecutor executor;
  CHECK_THROWS_WITH(choose_kernel_for(job, executor), Catch::StartsWith("monitors:"));
  std::get<FluxMonitor>(job.problem.monitors[0].form).frequencies = {1e6};
  CHECK_NOTHROW(choose_kernel_for(job, executor));
}

}  // namespace
}  // namespace fdtd
