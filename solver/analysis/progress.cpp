#include "solver/analysis/progress.hpp"

#include <algorithm>

#include <omp.h>

#include "solver/core/first_failure.hpp"

namespace fdtd {

void in_parallel(std::int64_t count, const AnalysisProgress& progress, const std::function<void(std::int64_t)>& task) {
  constexpr double round_seconds = 0.05;
  const std::int64_t threads = omp_get_max_threads();
  std::int64_t tasks_a_thread = 2;
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t end = std::min(count, done + threads * tasks_a_thread);
    const std::int64_t chunk = 1 + (end - done) / (16 * threads);
    const double start = omp_get_wtime();
    FirstFailure failure;
#pragma omp parallel for schedule(dynamic, chunk) if (end - done > 1)
    for (std::int64_t index = done; index < end; ++index) failure.attempt([&] { task(index); });
    failure.rethrow();

    const double growth = std::min(round_seconds / (omp_get_wtime() - start + 1e-9), 64.0);
    tasks_a_thread = 1 + static_cast<std::int64_t>(growth * static_cast<double>(tasks_a_thread));
    done = end;
    progress(static_cast<double>(done) / static_cast<double>(count));
  }
}

}  // namespace fdtd
