#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "solver/core/memory.hpp"

namespace fdtd {

/// Collects the different entries of a palette while threads mesh.
class PaletteBuilder {
 public:
  struct Entry {
    std::string bytes;
    std::int64_t uses = 0;
    std::int64_t requests = 0;  // calls that gave it
    std::int64_t offset = 0;    // in bytes, after `finish`
  };

  /// Notes that `uses` more bricks have these coefficients, and returns the number of their entry.
  std::int64_t add(std::string_view bytes, std::int64_t uses);

  /// Lays the entries out: the first one given, then the others by falling use, so that a kernel can keep the
  /// commonest close at hand.
  ZeroedMemory finish();

  const std::deque<Entry>& entries() const { return entries_; }

 private:
  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, std::int64_t> numbers_;
};

}  // namespace fdtd
