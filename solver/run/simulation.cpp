#include "solver/run/simulation.hpp"

#include <algorithm>

#include "solver/core/errors.hpp"
#include "solver/run/devices.hpp"
#include "solver/run/divergence.hpp"
#include "solver/run/loop.hpp"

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

Simulation::Simulation(const Job& job, Executor& executor, Kernel kernel)
    : job_(job), executor_(executor), kernel_(std::move(kernel)) {
  const ProfileRange range("set up");
  stepper_ = executor.make_stepper(kernel_);
}

RunSummary Simulation::run(RunControl control) {
  std::unique_ptr<Stepper> stepper = std::move(stepper_);
  Loop loop(job_, kernel_, executor_, *stepper, control);
  try {
    return loop.run();
  } catch (Divergence& divergence) {
    const Step written = loop.stop_writing();
    stepper.reset();  // to make room for the replay
    try {
      divergence =
          narrow(divergence, loop.seconds_from_step_zero(), [this] { return executor_.make_stepper(kernel_); });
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
