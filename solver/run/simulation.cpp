#include "solver/run/simulation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/core/errors.hpp"
#include "solver/run/devices.hpp"
#include "solver/run/divergence.hpp"
#include "solver/run/loop.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {
namespace {

// The first error is the one to report, so this one is dropped.
void salvage(const std::vector<Sink*>& sinks, Step sound) {
  for (Sink* sink : sinks) {
    try {
      sink->close(sound, false);
    } catch (const std::exception&) {
      continue;
    }
  }
}

}  // namespace

MemoryNeed job_memory_need(const Job& job, const Kernel& kernel) {
  MemoryNeed need = memory_need(job.problem, job.run.precision, kernel);
  if (const auto& snapshots = job.output.snapshots) {
    const std::int64_t bytes = snapshot_bytes(job);
    need.host += bytes * records_in_flight(bytes);
    if (snapshots->vtk) need.host += 4 * node_frame(job.problem.grid, *snapshots, Component::u).shape().product();
  }
  return need;
}

KernelChoice choose_kernel_for(const Job& job) {
  KernelChoice choice = choose_kernel(job.problem, job.run);
  if (!job.output.snapshots) return choice;
  const auto needed = static_cast<double>(job_memory_need(job, choice.kernel).host);
  const auto free = static_cast<double>(describe_cpu().free_memory);
  if (needed > free) {
    throw InputError(fmt::format(
        "output.snapshots: with them the run needs {:.3g} GB of memory, and {:.3g} GB is free; give them a stride or "
        "a region, or fewer components or formats",
        needed / 1e9, free / 1e9));
  }
  return choice;
}

Simulation::Simulation(const Job& job, Kernel kernel) : job_(job), kernel_(std::move(kernel)) {
  const ProfileRange range("set up");
  use_threads(job.run.threads);
  plan_ = make_plan(job.problem, job.run.precision);
  stepper_ = make_stepper();
}

std::unique_ptr<Stepper> Simulation::make_stepper() const { return kernel_.make_stepper(plan_); }

RunSummary Simulation::run(RunControl control) {
  std::unique_ptr<Stepper> stepper = std::move(stepper_);
  Loop loop(job_, kernel_, *stepper, control);
  try {
    return loop.run();
  } catch (Divergence& divergence) {
    const Step written = loop.stop_writing();
    stepper.reset();  // to make room for the replay
    try {
      divergence = narrow(divergence, loop.seconds_from_step_zero(), [this] { return make_stepper(); });
    } catch (const std::exception&) {
      // A failed replay only leaves the step less exact.
    }
    salvage(control.sinks, std::min(written, divergence.good));
    throw RunError(describe(divergence, job_));
  } catch (...) {
    const Step written = loop.stop_writing();
    salvage(control.sinks, std::min(written, loop.last_finite_step()));
    throw;
  }
}

}  // namespace fdtd
