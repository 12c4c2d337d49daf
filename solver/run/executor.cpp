#include "solver/run/executor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/core/errors.hpp"
#include "solver/plan/plan.hpp"
#include "solver/run/devices.hpp"
#include "solver/run/snapshots.hpp"
#include "solver/run/writer.hpp"

namespace fdtd {
namespace {

// VTK frames repeat the material maps, which are kept. Of several ranks, the first also holds a band of each array.
std::int64_t snapshot_memory(const Job& job, const Share& share) {
  if (!job.output.snapshots) return 0;
  const SnapshotSettings& settings = *job.output.snapshots;
  const std::int64_t nodes = settings.vtk ? node_frame(job.problem.grid, settings, Component::u).shape().product() : 0;
  const std::int64_t maps = material_map_count(job.problem);
  const std::int64_t kept = maps * nodes * std::int64_t{sizeof(float)} / share.ranks;
  const std::int64_t bytes = snapshot_bytes(job);
  if (share.ranks == 1) return kept + bytes * records_in_flight(bytes);
  const std::int64_t arrays = share.rank == 0 ? std::ssize(settings.components) + maps + 2 : 2;
  return kept + std::min(bytes, arrays * values_per_band * bytes_of(job.run.precision));
}

// The first of several ranks gathers one monitor's surface at a time. A flux monitor also copies it, to store it.
std::int64_t gathered_memory(const Problem& problem, const Share& share) {
  if (share.ranks == 1 || share.rank > 0 || problem.monitors.empty()) return 0;
  std::vector<std::int64_t> sums(problem.monitors.size());
  for (const Tap& tap : make_taps(problem)) {
    const auto& form = problem.monitors[tap.monitor].form;
    if (std::holds_alternative<DftMonitor>(form)) continue;
    sums[tap.monitor] += tap.sum_count() * (std::holds_alternative<FluxMonitor>(form) ? 2 : 1);
  }
  return std::ranges::max(sums) * std::int64_t{sizeof(Complex)};
}

}  // namespace

LocalExecutor::LocalExecutor(const Job& job, const RankResources& resources) : job_(job), resources_(resources) {
  use_threads(job.run.threads > 0 ? job.run.threads : resources.threads);
}

KernelChoice LocalExecutor::choose_kernel(const RunSettings& settings) {
  return fdtd::choose_kernel(job_.problem, settings, resources_);
}

std::unique_ptr<Stepper> LocalExecutor::make_stepper(const Kernel& kernel) {
  if (!plan_) plan_ = make_plan(job_.problem, job_.run.precision, resources_.share);
  return kernel.make_stepper(plan_);
}

std::vector<MaterialMap> LocalExecutor::material_maps(MapUse /*use*/) { return fdtd::material_maps(job_.problem); }

MemoryNeed job_memory_need(const Job& job, const Kernel& kernel, const Share& share) {
  MemoryNeed need = memory_need(job.problem, job.run.precision, kernel, share);
  need.host += snapshot_memory(job, share) + gathered_memory(job.problem, share);
  return need;
}

KernelChoice choose_kernel_for(const Job& job, Executor& executor) {
  KernelChoice choice = executor.choose_kernel(job.run);
  const Share first{0, executor.ranks()};
  const std::int64_t gathered = gathered_memory(job.problem, first);
  if (!job.output.snapshots && gathered == 0) return choice;

  const auto need_of = [&](int rank) {
    return static_cast<double>(job_memory_need(job, choice.kernel, {rank, executor.ranks()}).host);
  };
  const double needed = need_of(0) + (executor.ranks_on_node() > 1 ? (executor.ranks_on_node() - 1) * need_of(1) : 0);
  // The ranks share the machine, but each has a limit of its own.
  const auto free_for_first = static_cast<double>(free_host_memory());
  const auto free_for_all = static_cast<double>(free_host_memory(executor.ranks_on_node())) * executor.ranks_on_node();
  const bool first_fits = need_of(0) <= free_for_first;
  if (first_fits && needed <= free_for_all) return choice;
  const char* where = executor.ranks() == 1 ? "" : first_fits ? " on the machine of rank 0" : " on rank 0";
  const std::string shortage =
      fmt::format("with them the run needs {:.3g} GB of memory{}, and {:.3g} GB is free",
                  (first_fits ? needed : need_of(0)) / 1e9, where, (first_fits ? free_for_all : free_for_first) / 1e9);
  if (gathered > snapshot_memory(job, first) * executor.ranks_on_node()) {
    throw InputError(fmt::format(
        "monitors: {}; give the largest flux or far_field monitor fewer frequencies, or a smaller surface", shortage));
  }
  throw InputError(
      fmt::format("output.snapshots: {}; give them a stride or a region, or fewer components or formats", shortage));
}

void require_room_for_ranks(const Grid& grid, int ranks) {
  const int most = most_ranks(grid);
  if (ranks <= most) return;
  const int axis = split_axis(grid);
  throw InputError(
      fmt::format("{} ranks are more than this grid can use: it is cut along {}, where it has {} cells; "
                  "use at most {} {}, or more cells",
                  ranks, "xyz"[axis], grid.cells[axis], most, most == 1 ? "rank" : "ranks"));
}

}  // namespace fdtd
