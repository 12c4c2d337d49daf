#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace fdtd {

/// Numbered tasks, and which must wait for which. The *roots*, which wait for none, come first.
struct TaskGraph {
  int roots = 0;
  std::vector<std::vector<int>> successors;  // of each task

  static TaskGraph independent(int tasks) { return {tasks, std::vector<std::vector<int>>(tasks)}; }
  int size() const { return static_cast<int>(successors.size()); }
};

/// Threads for a machine whose cores may be busy with other work. Any thread takes any task that is ready, and a run
/// ends with its last task, so a thread that is off its core holds up only what follows the task in its hands.
/// An OpenMP region would wait for every thread, and spin meanwhile.
class ThreadPool {
 public:
  /// `threads` counts the one that calls `run`.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int threads() const { return threads_; }

  /// Calls `perform(task)` once for each task, and returns when all are done. One thread calls it at a time.
  void run(const TaskGraph& graph, const std::function<void(int)>& perform);

 private:
  /// A count of events, for which a thread can sleep. Unlike a condition variable, it never makes the waker wait.
  class alignas(64) EventCount {
   public:
    std::uint32_t value() const { return value_; }
    void advance(int threads_to_wake);
    /// Returns at once if the value is no longer `seen`, and may return early.
    void sleep(std::uint32_t seen);

   private:
    std::atomic<std::uint32_t> value_ = 0;
    std::atomic<int> sleepers_ = 0;
  };
  struct Job;

  void serve(int thread);
  /// Performs tasks until none is ready. Returns whether there was any.
  bool work_on(Job& job, int thread);

  int threads_;
  std::atomic<std::shared_ptr<Job>> job_;
  std::atomic<bool> is_closing_ = false;
  EventCount offers_;
  EventCount finished_jobs_;
  std::vector<std::jthread> workers_;
};

}  // namespace fdtd
