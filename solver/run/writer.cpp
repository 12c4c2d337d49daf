#include "solver/run/writer.hpp"

#include <algorithm>

#include "solver/cuda/gpu.hpp"
#include "solver/run/snapshots.hpp"

namespace fdtd {

int records_in_flight(const Job& job) {
  constexpr std::int64_t budget = std::int64_t{16} << 20;
  constexpr std::size_t many_series = 256;  // a sink takes so long over these that a longer queue would only fill up
  if (time_series(job.problem).size() > many_series) return 2;
  return static_cast<int>(std::clamp<std::int64_t>(budget / std::max<std::int64_t>(snapshot_bytes(job), 1), 2, 8));
}

Writer::Writer(std::vector<Sink*> sinks, int capacity, Step written)
    : sinks_(std::move(sinks)), capacity_(capacity), written_(written), thread_([this] { work(); }) {}

bool Writer::is_busy() {
  const std::scoped_lock lock(mutex_);
  return !failure_ && !queue_.empty();
}

void Writer::wait_for_room() { wait_until_fewer_than(capacity_); }

void Writer::drain() { wait_until_fewer_than(1); }

void Writer::wait_until_fewer_than(std::size_t tasks) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || queue_.size() < tasks; });
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::push(Record record, bool commit) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back({std::move(record), commit});
  changed_.notify_all();
}

void Writer::write_here(Record record, bool commit) {
  drain();
  if (const std::exception_ptr failure = perform({std::move(record), commit})) {
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    std::rethrow_exception(failure);
  }
}

Step Writer::stop() {
  if (thread_.joinable()) {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
    queue_.clear();
  }
  return written_;
}

void Writer::work() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Task task = std::move(queue_.front());
    lock.unlock();
    const std::exception_ptr failure = perform(std::move(task));
    lock.lock();
    failure_ = failure;
    queue_.pop_front();
    changed_.notify_all();
  }
}

std::exception_ptr Writer::perform(Task task) try {
  const ProfileRange range("write");
  const Record record = std::move(task.record);  // frees its frames on return
  for (Sink* sink : sinks_) sink->write(record);
  written_ = record.step;
  if (task.commit) {
    for (Sink* sink : sinks_) sink->commit(record.step);
  }
  return nullptr;
} catch (...) {
  return std::current_exception();
}

}  // namespace fdtd
