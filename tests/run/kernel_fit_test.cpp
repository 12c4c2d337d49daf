#include <catch2/catch.hpp>

#include "solver/run/kernels.hpp"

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

}  // namespace
}  // namespace fdtd
