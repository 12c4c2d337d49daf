#pragma once

#include <cstdint>

#include "solver/tiling/gpu_limits.hpp"

namespace fdtd {

/// Where a tile keeps something for the length of a pass.
struct LocalPlace {
  int first_pack = 0;
  bool is_shared = false;  // else it lies in the block's scratch, which is global memory
};

/// Hands out the shared memory of one tile, and scratch when that runs out.
class LocalMemory {
 public:
  LocalMemory() = default;
  LocalMemory(std::int64_t used_bytes, const GpuLimits& gpu)
      : shared_packs_(used_bytes / pack_bytes), limit_(gpu.shared_memory / pack_bytes) {}

  bool has_room_for(std::int64_t packs) const { return shared_packs_ + in_lines(packs) <= limit_; }

  LocalPlace take(std::int64_t packs) {
    const bool is_shared = has_room_for(packs);
    std::int64_t& used = is_shared ? shared_packs_ : scratch_packs_;
    const LocalPlace place{static_cast<int>(used), is_shared};
    used += in_lines(packs);
    return place;
  }

  std::int64_t shared_bytes() const { return shared_packs_ * pack_bytes; }
  std::int64_t scratch_packs() const { return scratch_packs_; }

 private:
  // The copy engine writes to multiples of 128 bytes.
  static std::int64_t in_lines(std::int64_t packs) { return (packs + 7) / 8 * 8; }

  std::int64_t shared_packs_ = 0;
  std::int64_t scratch_packs_ = 0;
  std::int64_t limit_ = 0;
};

}  // namespace fdtd
