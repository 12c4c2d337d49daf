#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "solver/model/problem.hpp"

namespace fdtd {

/// A source's currents, or the initial fields of a component, summed with random weights: once as they are, and once
/// for each axis as a conducting plane would mirror them. Equal sums mean equal fields, and no field has to be stored.
struct Fingerprint {
  std::string name;  // for messages
  Complex plain{};
  std::array<Complex, 3> mirrored{};
  double squares = 0;  // of the values, which is about the square of each sum

  /// What is left when the image is taken from the original.
  Complex asymmetry(int axis, WallType plane) const {
    return plane == WallType::pec ? plain - mirrored[axis] : plain + mirrored[axis];
  }
};

/// The fingerprints of all that sets a problem's fields in motion.
class ExcitationSymmetry {
 public:
  /// Throws InputError if a source cannot work as asked.
  explicit ExcitationSymmetry(const Problem& problem, double most_seconds = HUGE_VAL);

  /// If the time ran out, the answers below mean nothing.
  bool is_complete() const { return is_complete_; }

  /// The name of a source or an initial field that has no image in this plane; nothing if all have one.
  std::optional<std::string> unmatched(int axis, WallType plane) const;

 private:
  std::vector<Fingerprint> sources_;
  std::vector<Fingerprint> initial_;
  bool is_complete_ = true;
};

}  // namespace fdtd
