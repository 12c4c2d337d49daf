#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "solver/core/box.hpp"
#include "solver/core/index_range.hpp"

namespace fdtd {

/// The energy of a field, and the most by which the field differs from that at the recent looks, as an energy too.
struct FieldMotion {
  double energy = 0;
  double change = HUGE_VAL;

  bool is_static() const { return change < 0.02 * energy; }
  /// What has yet to die away. A static field has not, as its spectrum is known.
  double unsettled() const { return is_static() ? change : std::max(energy, change); }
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

  /// The greatest squared distance, over a part of the values, from the looks before `step`; infinite if those are too
  /// few.
  double change(Step step, std::span<const double> values, IndexRange part) const {
    const std::size_t earlier = rows_.size() / row_length_ - (has(step) ? 1 : 0);
    if (earlier < compared) return HUGE_VAL;
    double greatest = 0;
    for (std::size_t row = earlier - compared; row < earlier; ++row) {
      double distance = 0;
      for (std::int64_t k = part.first; k < part.end(); ++k) {
        const double difference = values[k] - rows_[row * row_length_ + 1 + k];
        distance += difference * difference;
      }
      greatest = std::max(greatest, distance);
    }
    return greatest;
  }

 private:
  std::vector<double>& rows_;
  std::size_t row_length_;
};

}  // namespace fdtd
