#pragma once

#include <string>
#include <vector>

namespace fdtd {

/// The values that the keys of a sweep take at each of its points.
class SweepPoints {
 public:
  /// From the texts of --vary. Throws InputError.
  SweepPoints(const std::vector<std::string>& variations, bool together);

  std::size_t size() const { return size_; }
  const std::vector<std::string>& keys() const { return keys_; }
  /// One for each key. Unless they move together, the last key changes fastest.
  std::vector<std::string> values(std::size_t point) const;
  /// "key=value" for each key.
  std::vector<std::string> overrides(std::size_t point) const;

 private:
  std::vector<std::string> keys_;
  std::vector<std::vector<std::string>> lists_;
  bool together_;
  std::size_t size_ = 1;
};

}  // namespace fdtd
