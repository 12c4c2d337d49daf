#pragma once

#include <chrono>

namespace fdtd {

/// Wall time since its construction or its last `restart`.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  void restart() { start_ = Clock::now(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Spaces out a chore so that it takes a small share of the time, however much it costs.
class Ration {
 public:
  explicit Ration(double shortest_pause) : shortest_pause_(shortest_pause) {}

  /// Whether doing it now keeps the chore within this share of the time.
  bool is_due(double share = 0.03) const {
    const double pause = since_.seconds();
    return pause >= shortest_pause_ && share * pause >= cost_;
  }

  template <class Chore>
  void spend(Chore&& chore) {
    since_.restart();
    chore();
    cost_ = since_.seconds();
    since_.restart();
  }

 private:
  double shortest_pause_;
  double cost_ = 0;
  Stopwatch since_;
};

}  // namespace fdtd
