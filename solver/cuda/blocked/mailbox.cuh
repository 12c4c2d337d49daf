#pragma once

#include <cstring>

#include "solver/core/portable.hpp"

namespace fdtd {

/// Two values on their way from one block to another. Each 32 bits of them travel beside a stamp, in eight bytes that
/// are written at once, so the reader knows when they are fresh and needs no flag or fence.
template <class Real>
class alignas(16) Mailbox3d {
 public:
  __device__ __forceinline__ void post(Real first, Real second, unsigned stamp) {
    const Real values[] = {first, second};
    unsigned words[2 * lines];
    memcpy(words, values, sizeof(words));
    FDTD_UNROLL
    for (int k = 0; k < lines; ++k) {
      asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(stamped_ + 2 * k),
                   "l"(stamped(words[2 * k], stamp)), "l"(stamped(words[2 * k + 1], stamp)));
    }
  }

  /// A copy of what it holds now. Loads of several can be under way at once.
  __device__ __forceinline__ Mailbox3d look() const {
    Mailbox3d copy;
    FDTD_UNROLL
    for (int k = 0; k < lines; ++k) {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(copy.stamped_[2 * k]), "=l"(copy.stamped_[2 * k + 1])
                   : "l"(stamped_ + 2 * k));
    }
    return copy;
  }

  __device__ __forceinline__ bool has_stamp(unsigned stamp) const {
    bool has = true;
    FDTD_UNROLL
    for (const Stamped word : stamped_) has &= word >> 32 == stamp;
    return has;
  }

  __device__ __forceinline__ void open(Real& first, Real& second) const {
    unsigned words[2 * lines];
    FDTD_UNROLL
    for (int k = 0; k < 2 * lines; ++k) words[k] = static_cast<unsigned>(stamped_[k]);
    Real values[2];
    memcpy(values, words, sizeof(words));
    first = values[0];
    second = values[1];
  }

 private:
  using Stamped = unsigned long long;
  static constexpr int lines = sizeof(Real) / sizeof(unsigned);

  __device__ static Stamped stamped(unsigned word, unsigned stamp) { return Stamped{stamp} << 32 | word; }

  Stamped stamped_[2 * lines];
};

}  // namespace fdtd
