#include "solver/cpu/steppers.hpp"

#include <omp.h>

#include "solver/cpu/blocked.hpp"
#include "solver/cpu/host.hpp"
#include "solver/cpu/reference.hpp"
#include "solver/stepping/machine_stepper.hpp"

namespace fdtd {
namespace {

template <template <class> class KernelSchedule>
std::unique_ptr<Stepper> make_host_stepper(const std::shared_ptr<const Plan>& plan, int threads) {
  return with_precision(plan->precision, [&]<class Real>(Real) -> std::unique_ptr<Stepper> {
    auto host = std::make_unique<Host>(plan->precision, threads);
    auto schedule = std::make_unique<KernelSchedule<Real>>(*host, *plan);
    return std::make_unique<MachineStepper<Host, Real>>(plan, std::move(host), std::move(schedule));
  });
}

}  // namespace

std::unique_ptr<Stepper> make_cpu_reference(const std::shared_ptr<const Plan>& plan) {
  return make_host_stepper<ReferenceSchedule>(plan, 1);
}

std::unique_ptr<Stepper> make_cpu_blocked(const std::shared_ptr<const Plan>& plan) {
  return make_host_stepper<WavefrontSchedule>(plan, omp_get_max_threads());
}

}  // namespace fdtd
