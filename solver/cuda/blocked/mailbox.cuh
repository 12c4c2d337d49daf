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
      asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(stamped_ + 2 * k),
                   "l"(stamped(words[2 * k], stamp)), "l"(stamped(words[2 * k + 1], stamp)));
    }
  }

  /// Waits for the values with this stamp. If they never come, the kernel fails after some tens of seconds.
  __device__ __forceinline__ void collect(Real& first, Real& second, unsigned stamp) const {
    constexpr int most_tries = 1 << 26;
    unsigned words[2 * lines];
    FDTD_UNROLL
    for (int k = 0; k < lines; ++k) {
      Stamped low = 0;
      Stamped high = 0;
      for (int tries = 0;; ++tries) {
        asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(stamped_ + 2 * k));
        if (low >> 32 == stamp && high >> 32 == stamp) break;
        if (tries == most_tries) __trap();
      }
      words[2 * k] = static_cast<unsigned>(low);
      words[2 * k + 1] = static_cast<unsigned>(high);
    }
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
