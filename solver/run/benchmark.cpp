#include "solver/run/benchmark.hpp"

#include <algorithm>

#include "solver/core/errors.hpp"
#include "solver/model/symmetry.hpp"
#include "solver/run/event_schedule.hpp"

namespace fdtd {

KernelTiming time_kernel(const Job& job, Executor& executor, const Kernel& kernel, double budget) {
  const Problem& problem = job.problem;
  KernelTiming timing{.kernel = kernel.full_name(), .block = kernel.block};
  RunSettings settings = job.run;
  settings.backend = kernel.backend;
  settings.kernel = kernel.name;
  try {
    timing.device = executor.choose_kernel(settings).device;
  } catch (const InputError& error) {
    timing.refusal = error.what();
    return timing;
  }

  const std::unique_ptr<Stepper> stepper = executor.make_stepper(kernel);
  stepper->start();
  BatchSizer batches(kept_grid(problem).cells.product(), kernel.backend == "cuda", stepper->depth(),
                     stepper->take_traces().size());
  const Step warm_up = stepper->depth();  // the first pass loads code and touches fresh pages
  stepper->advance(0, warm_up);
  do {
    stepper->take_traces();
    const Step count = std::clamp<Step>(problem.steps - timing.steps, 1, batches.size());
    const double seconds = stepper->advance(warm_up + timing.steps, count);
    batches.observe(count, seconds);
    timing.steps += count;
    timing.seconds += seconds;
  } while (timing.steps < problem.steps && timing.seconds < budget);
  return timing;
}

}  // namespace fdtd
