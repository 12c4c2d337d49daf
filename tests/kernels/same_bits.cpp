#include <functional>

#include <catch2/catch.hpp>

#include "solver/cpu/steppers.hpp"
#include "solver/cuda/gpu.hpp"
#include "solver/cuda/steppers.hpp"
#include "solver/run/kernels.hpp"
#include "tests/kernels/outcome.hpp"
#include "tests/kernels/random_problem.hpp"

namespace fdtd {
namespace {

struct Contender {
  std::string name;
  std::function<std::unique_ptr<Stepper>(const std::shared_ptr<const Plan>&)> make_stepper;
};

std::vector<Contender> cpu_contenders() {
  std::vector<Contender> contenders;
  for (const int threads : {1, 3}) {
    contenders.push_back({"cpu/blocked on " + std::to_string(threads) + " threads", [threads](const auto& plan) {
                            use_threads(threads);
                            auto stepper = make_cpu_blocked(plan);
                            use_threads(1);
                            return stepper;
                          }});
  }
  return contenders;
}

std::vector<Contender> gpu_contenders(Model model) {
  std::vector<Contender> contenders;
  for (const Kernel& kernel : available_kernels(model)) {
    if (kernel.backend == "cuda") contenders.push_back({kernel.full_name(), kernel.make_stepper});
  }
  // A small GPU takes large tiles, many to a block, and runs out of shared memory.
  for (const GpuLimits limits : {GpuLimits{2, gpu_in_use().shared_memory}, GpuLimits{3, 48 << 10}}) {
    contenders.push_back({"cuda/blocked within " + std::to_string(limits.shared_memory) + " bytes",
                          [limits](const auto& plan) { return make_cuda_blocked_within(plan, limits); }});
  }
  return contenders;
}

// Each contender runs a scene whole, and again from the reference's state part of the way through.
void check_scene(Model model, Index3 cells, unsigned seed, const std::vector<Contender>& contenders) {
  const Precision precision = seed % 3 == 2 ? Precision::float64 : Precision::float32;
  const Step halfway = (model == Model::wave1d ? 131 : model == Model::maxwell3d ? 4 : 27) + seed % 5;
  const Step rest = halfway + seed % 7;
  CAPTURE(name_of(model), name_of(precision), seed, cells.x, cells.y, cells.z);
  const Problem problem = random_problem(model, cells, seed);
  const auto plan = make_plan(problem, precision);

  const auto paused = make_cpu_reference(plan);
  paused->start();
  paused->advance(0, halfway);
  const Outcome expected_halfway = outcome_of(*paused, *plan);
  const auto reference = make_cpu_reference(plan);
  reference->start();
  reference->advance(0, halfway);
  reference->take_traces();
  reference->advance(halfway, rest);
  const Outcome expected = outcome_of(*reference, *plan);
  REQUIRE(std::isfinite(expected.peak()));

  for (const Contender& contender : contenders) {
    CAPTURE(contender.name);
    const auto whole = contender.make_stepper(plan);
    whole->start();
    whole->advance(0, 1);
    whole->advance(1, halfway - 1);
    CHECK(first_difference(outcome_of(*whole, *plan), expected_halfway) == no_difference);

    const auto resumed = contender.make_stepper(plan);
    copy_state(*paused, *resumed, *plan);
    resumed->advance(halfway, rest);
    CHECK(first_difference(outcome_of(*resumed, *plan), expected) == no_difference);
  }
}

void check_random_scenes(Model model, unsigned scenes, const std::vector<Contender>& contenders) {
  const int small = model == Model::wave1d ? 40 : model == Model::maxwell3d ? 20 : 50;
  const int large = model == Model::wave1d ? 60000 : model == Model::maxwell3d ? 75 : 650;
  for (unsigned seed = 0; seed < scenes; ++seed) {
    check_scene(model, random_cells(model, seed % 2 == 0 ? large : small, seed) + thickening(model, seed), seed,
                contenders);
  }
}

}  // namespace

TEST_CASE("cpu/blocked gives the reference's bits on random scenes", "[cpu]") {
  use_threads(1);
  const Model model = GENERATE(Model::wave1d, Model::tmz, Model::tez, Model::maxwell3d);
  check_random_scenes(model, scene_count(12), cpu_contenders());
}

TEST_CASE("every GPU kernel gives the reference's bits on random scenes", "[.gpu]") {
  if (survey_gpus().gpus.empty()) FAIL("skipped for want of a GPU: " << survey_gpus().why_none);
  const Model model = GENERATE(Model::wave1d, Model::tmz, Model::tez, Model::maxwell3d);
  check_random_scenes(model, scene_count(40), gpu_contenders(model));
}

TEST_CASE("GPU kernels give the reference's bits on scenes small enough for racecheck", "[.gpu][racecheck]") {
  if (survey_gpus().gpus.empty()) FAIL("skipped for want of a GPU: " << survey_gpus().why_none);
  const auto [model, cells] = GENERATE(table<Model, Index3>({{Model::wave1d, {2500, 1, 1}},
                                                             {Model::tmz, {231, 83, 1}},
                                                             {Model::tez, {135, 121, 1}},
                                                             {Model::maxwell3d, {67, 29, 9}}}));
  check_scene(model, cells, 3, gpu_contenders(model));
}

}  // namespace fdtd
