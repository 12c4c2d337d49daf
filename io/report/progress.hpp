#pragma once

#include <cstdint>
#include <string>

#include "solver/run/stopwatch.hpp"

namespace fdtd {

/// Progress on stderr: a bar on a terminal (or with FDTD_PROGRESS=1), and elsewhere a line now and then.
class ProgressBar {
 public:
  /// Counts `noun`s from `first` to `last`, which is 0 if it is not known. With `cells_each` it also shows the rate in
  /// cells a second.
  ProgressBar(std::string noun, std::int64_t first, std::int64_t last, std::int64_t cells_each = 0);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Cheap to call often.
  void show(std::int64_t done);
  /// Makes way for other text.
  void erase();

 private:
  std::string status(std::int64_t done) const;

  std::string noun_;
  std::int64_t first_;
  std::int64_t last_;
  std::int64_t cells_each_;
  bool redraws_;
  std::size_t drawn_ = 0;  // characters on the screen
  Stopwatch elapsed_;
  Stopwatch since_shown_;
};

}  // namespace fdtd
