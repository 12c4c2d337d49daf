#pragma once

#include <atomic>
#include <exception>

namespace fdtd {

/// Carries an exception out of a parallel loop, which would end the process if one left it.
class FirstFailure {
 public:
  /// Skips the work once some has failed.
  template <class Work>
  void attempt(const Work& work) try {
    if (!has_failed_) work();
  } catch (...) {
    if (!has_failed_.exchange(true)) failure_ = std::current_exception();
  }

  /// For after the loop.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace fdtd
