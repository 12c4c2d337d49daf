#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "solver/model/job.hpp"
#include "solver/run/record.hpp"

namespace fdtd {

/// How many of a job's records may be on their way to the sinks at once.
int records_in_flight(const Job& job);

/// Hands records to sinks on a thread of its own, so that stepping goes on meanwhile.
/// After a sink fails, nothing more is written, and the next call that waits throws that sink's error.
class Writer {
 public:
  /// `written` is the step up to which the sinks already hold everything.
  Writer(std::vector<Sink*> sinks, int capacity, Step written);
  ~Writer() { stop(); }

  bool is_busy();
  /// Blocks while the queue is full. Call it before taking the snapshot that the next record will hold.
  void wait_for_room();
  void push(Record record, bool commit);
  /// Writes a record on the calling thread, after all that went before.
  void write_here(Record record, bool commit);
  /// Blocks until all is written. The caller may then use the sinks until its next `push`.
  void drain();
  /// Writes what it still can, and returns the step up to which every sink holds everything.
  Step stop();

 private:
  struct Task {
    Record record;
    bool commit = false;
  };

  void wait_until_fewer_than(std::size_t tasks);
  void work();
  std::exception_ptr perform(Task task);

  std::vector<Sink*> sinks_;
  std::size_t capacity_;
  Step written_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> queue_;  // a task keeps its place until it is done
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace fdtd
