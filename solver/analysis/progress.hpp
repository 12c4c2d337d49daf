#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace fdtd {

/// Tells a listener, many times a second and on the thread that began an analysis, what share of it is done.
/// The listener may throw, to abandon the analysis.
class AnalysisProgress {
 public:
  AnalysisProgress() = default;
  explicit AnalysisProgress(std::function<void(double)> listener) : listener_(std::move(listener)) {}

  void operator()(double share) const {
    if (listener_) listener_(first_ + share * length_);
  }

  /// For the work that takes the share from `from` to `to`.
  AnalysisProgress part(double from, double to) const {
    AnalysisProgress inner = *this;
    inner.first_ += from * length_;
    inner.length_ *= to - from;
    return inner;
  }

  /// For `count` of `total` equal pieces of work, from the one at `first`.
  AnalysisProgress pieces(std::int64_t first, std::int64_t count, std::int64_t total) const {
    const auto share = [&](std::int64_t done) { return static_cast<double>(done) / static_cast<double>(total); };
    return part(share(first), share(first + count));
  }

 private:
  std::function<void(double)> listener_;
  double first_ = 0;
  double length_ = 1;
};

/// Calls `task` for each index below `count`, on all threads and in any order, and pauses to report progress.
/// A task writes only to places of its own, so that no result depends on the number of threads.
void in_parallel(std::int64_t count, const AnalysisProgress& progress, const std::function<void(std::int64_t)>& task);

}  // namespace fdtd
