#include "solver/cpu/thread_pool.hpp"

#include <chrono>
#include <optional>

#include <linux/futex.h>
#include <omp.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fdtd {
namespace {

using WallClock = std::chrono::steady_clock;

// After a task a thread stays awake for about as long as waking it would take. One that found no task sleeps at once.
constexpr std::chrono::microseconds spin_time{100};

template <class Condition>
void spin_while(WallClock::time_point deadline, const Condition& condition) {
  while (condition() && WallClock::now() < deadline) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
}

}  // namespace

void ThreadPool::EventCount::advance(int threads_to_wake) {
  ++value_;
  if (sleepers_ > 0) syscall(SYS_futex, &value_, FUTEX_WAKE_PRIVATE, threads_to_wake);
}

void ThreadPool::EventCount::sleep(std::uint32_t seen) {
  ++sleepers_;
  if (value_ == seen) syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, nullptr);
  --sleepers_;
}

/// One call of `run`. A late thread may still hold it afterward, so `graph` and `perform` are only for one with a task.
struct ThreadPool::Job {
  static constexpr int taken = -1;

  Job(const TaskGraph& tasks, const std::function<void(int)>& function)
      : graph(tasks), perform(function), roots(tasks.roots), blockers(tasks.size()), unfinished(tasks.size()) {
    for (const std::vector<int>& successors : graph.successors) {
      for (const int task : successors) ++blockers[task];
    }
  }

  /// Roots go first. Each thread begins its search at a place of its own, so that from one run to the next it tends
  /// to get the same tasks, whose data are in its cache.
  std::optional<int> take(int thread, int threads) {
    for (const auto& [first, count] : {std::pair{0, roots}, {roots, static_cast<int>(blockers.size()) - roots}}) {
      for (int k = 0; k < count; ++k) {
        const int task = first + (thread * count / threads + k) % count;
        int none = 0;
        if (blockers[task] == 0 && blockers[task].compare_exchange_strong(none, taken)) return task;
      }
    }
    return std::nullopt;
  }

  const TaskGraph& graph;
  const std::function<void(int)>& perform;
  int roots;
  std::vector<std::atomic<int>> blockers;  // for each task, how many it still waits for
  std::atomic<int> unfinished;
};

ThreadPool::ThreadPool(int threads) : threads_(threads), workers_(threads - 1) {
  // A thread inherits its parent's cores. Where OpenMP binds its threads, each of them starts one worker.
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (omp_get_proc_bind() != omp_proc_bind_false)
  for (int thread = 0; thread < threads; ++thread) {
    if (thread > 0) workers_[thread - 1] = std::jthread([this, thread] { serve(thread); });
  }
}

ThreadPool::~ThreadPool() {
  is_closing_ = true;
  offers_.advance(threads_);
}

void ThreadPool::run(const TaskGraph& graph, const std::function<void(int)>& perform) {
  if (graph.size() == 1) return perform(0);
  const auto job = std::make_shared<Job>(graph, perform);
  job_ = job;
  offers_.advance(graph.roots - 1);
  WallClock::time_point deadline;
  while (job->unfinished > 0) {
    const std::uint32_t offers = offers_.value();
    if (work_on(*job, 0)) deadline = WallClock::now() + spin_time;
    const auto is_idle = [&] { return job->unfinished > 0 && offers_.value() == offers; };
    spin_while(deadline, is_idle);
    const std::uint32_t finished = finished_jobs_.value();
    if (is_idle()) finished_jobs_.sleep(finished);
  }
}

void ThreadPool::serve(int thread) {
  WallClock::time_point deadline;
  for (std::uint32_t offers = offers_.value(); !is_closing_; offers = offers_.value()) {
    if (const auto job = job_.load(); job && work_on(*job, thread)) deadline = WallClock::now() + spin_time;
    spin_while(deadline, [&] { return offers_.value() == offers; });
    offers_.sleep(offers);
  }
}

bool ThreadPool::work_on(Job& job, int thread) {
  bool has_worked = false;
  while (const std::optional<int> task = job.take(thread, threads_)) {
    has_worked = true;
    job.perform(*task);
    int released = 0;
    for (const int successor : job.graph.successors[*task]) released += --job.blockers[successor] == 0 ? 1 : 0;
    if (released > 1) offers_.advance(released - 1);  // this thread takes one itself
    if (--job.unfinished == 0) finished_jobs_.advance(1);
  }
  return has_worked;
}

}  // namespace fdtd
