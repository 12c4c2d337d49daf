#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "solver/core/box.hpp"
#include "solver/core/index_range.hpp"
#include "solver/run/field_samples.hpp"

namespace fdtd {

/// How a field compares with itself at the recent looks. All three are energies.
struct FieldMotion {
  double energy = 0;
  double change = HUGE_VAL;  // the most by which it differs from one of them
  double wobble = HUGE_VAL;  // the most by which one of them differs from a steady drift

  bool is_static() const { return change < 0.02 * energy; }
  /// What has yet to die away. A static field has not, as its spectrum is known, and nor has its creeping into a CPML.
  double unsettled() const {
    if (change < 1e-4 * energy) return std::min(change, wobble);
    return is_static() ? change : std::max(energy, change);
  }
};

/// Some values at the last few steps at which a run looked at them. The gaps between those steps are uneven, so an
/// oscillation cannot hide in them all.
class RecentLooks {
 public:
  /// A field is compared with so many earlier looks.
  static constexpr int compared = 4;

  /// `rows` is a part of the loop's history: for each look, its step and then `width` values.
  RecentLooks(std::vector<double>& rows, std::size_t width) : rows_(rows), row_length_(width + 1) {
    if (rows.size() % row_length_ != 0) rows.clear();
  }

  void add(Step step, std::span<const double> values) {
    if (rows_.size() > compared * row_length_) rows_.erase(rows_.begin(), rows_.begin() + std::ssize(values) + 1);
    rows_.push_back(static_cast<double>(step));
    rows_.insert(rows_.end(), values.begin(), values.end());
  }
  void clear() { rows_.clear(); }
  bool empty() const { return rows_.empty(); }

  bool has(Step step) const { return !rows_.empty() && rows_[rows_.size() - row_length_] == static_cast<double>(step); }
  std::span<const double> latest() const { return std::span(rows_).last(row_length_ - 1); }

  /// Compares a part of the values at `step` with the looks before it. If those are too few, the change is infinite.
  FieldMotion motion(Step step, std::span<const double> values, IndexRange part) const {
    const double energy = sum_of_squares(values.subspan(part.first, part.count));
    const std::size_t earlier = rows_.size() / row_length_ - (has(step) ? 1 : 0);
    if (earlier < compared) return {energy};
    FieldMotion motion{energy, 0, 0};
    const double* oldest = &rows_[(earlier - compared) * row_length_];
    for (const double* look = oldest; look < oldest + compared * row_length_; look += row_length_) {
      const double share_of_drift = (look[0] - oldest[0]) / (static_cast<double>(step) - oldest[0]);
      double change = 0;
      double wobble = 0;
      for (std::int64_t k = part.first; k < part.end(); ++k) {
        const double to_now = values[k] - look[1 + k];
        const double off_drift = look[1 + k] - oldest[1 + k] - share_of_drift * (values[k] - oldest[1 + k]);
        change += to_now * to_now;
        wobble += off_drift * off_drift;
      }
      motion.change = std::max(motion.change, change);
      motion.wobble = std::max(motion.wobble, wobble);
    }
    return motion;
  }

 private:
  std::vector<double>& rows_;
  std::size_t row_length_;
};

}  // namespace fdtd
