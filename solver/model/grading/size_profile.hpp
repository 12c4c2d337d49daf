#pragma once

#include <vector>

namespace fdtd::grading {

/// No cell that reaches between `low` and `high` may be longer than `cell`.
struct CellLimit {
  double low = 0;
  double high = 0;
  double cell = 0;
};

/// The size h(x) that cells should have along a stretch of an axis: continuous, and linear between its knots.
///
/// Nodes go where the integral of dx / h passes whole numbers. Then neighbouring cells differ by a factor of at most
/// exp(steepest slope of h).
class SizeProfile {
 public:
  /// The largest profile within the limits that is no steeper than `slope`. Some limit must cover each place.
  SizeProfile(const std::vector<CellLimit>& limits, double slope);

  double at(double x) const;
  double least() const;
  double greatest() const;
  /// The integral of dx / h.
  double cells() const;

  SizeProfile part(double low, double high) const;
  /// Lowered to the line through (`x`, `size`) wherever it is above that.
  SizeProfile under_line(double x, double size, double slope) const;
  SizeProfile under(double size) const { return under_line(0, size, 0); }

  /// The nodes of `count` cells, both ends included. `count` is `cells()` rounded up or more, and the longest cells
  /// give way to make up for that, so that the shortest keep their size.
  std::vector<double> nodes(int count) const;

 private:
  struct Knot {
    double x = 0;
    double size = 0;
  };

  SizeProfile() = default;
  static double cells_between(Knot from, Knot to);

  std::vector<Knot> knots_;
};

}  // namespace fdtd::grading
