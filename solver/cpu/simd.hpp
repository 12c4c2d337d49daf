#pragma once

#include <cmath>
#include <string>

#include "solver/physics/yee.hpp"

namespace fdtd {

/// A `Pack` in one vector register. It loads and stores at any address.
template <class T, int Bytes>
struct Simd {
  using Real = T;
  using Vector [[gnu::vector_size(Bytes)]] = Real;
  using Unaligned [[gnu::vector_size(Bytes), gnu::aligned(sizeof(Real))]] = Real;
  static constexpr int width = Bytes / sizeof(Real);

  Vector lanes;

  FDTD_PORTABLE static Simd all(Real value) {
    Vector result;
    FDTD_UNROLL
    for (int i = 0; i < width; ++i) result[i] = value;
    return {result};
  }
  FDTD_PORTABLE static Simd load(const Real* from) { return {*reinterpret_cast<const Unaligned*>(from)}; }
  FDTD_PORTABLE static Simd load_constant(const Real* from) { return load(from); }
  FDTD_PORTABLE void store(Real* to) const { *reinterpret_cast<Unaligned*>(to) = lanes; }

  FDTD_PORTABLE Simd operator-() const { return {-lanes}; }
  FDTD_PORTABLE Simd operator+(const Simd& other) const { return {lanes + other.lanes}; }
  FDTD_PORTABLE Simd operator-(const Simd& other) const { return {lanes - other.lanes}; }
  FDTD_PORTABLE Simd operator*(const Simd& other) const { return {lanes * other.lanes}; }
  FDTD_PORTABLE friend Simd fused(const Simd& a, const Simd& b, const Simd& c) {
    Vector result;
    FDTD_UNROLL
    for (int i = 0; i < width; ++i) result[i] = std::fma(a.lanes[i], b.lanes[i], c.lanes[i]);
    return {result};
  }
};

/// The bytes in the widest vectors that this processor can fuse: 64, 32, or 16 where fusing takes a library call.
/// The environment variable FDTD_SIMD_BYTES lowers it, so that one machine can test all three.
int simd_bytes();
std::string simd_name();

#ifdef __x86_64__
template <class Work>
[[gnu::target("arch=x86-64-v4"), gnu::flatten]] void on_avx512(const Work& work) {
  work(Constant<64>{});
}
template <class Work>
[[gnu::target("arch=x86-64-v3"), gnu::flatten]] void on_avx2(const Work& work) {
  work(Constant<32>{});
}
#endif

/// Calls `work(Constant<bytes>)`, compiled for the vectors of this processor, up to `MostBytes` wide.
template <int MostBytes = 64, class Work>
void with_simd(const Work& work) {
#ifdef __x86_64__
  if constexpr (MostBytes == 64) {
    if (simd_bytes() == 64) return on_avx512(work);
  }
  if (simd_bytes() >= 32) return on_avx2(work);
#endif
  work(Constant<16>{});
}

/// Makes this thread treat subnormal numbers as a GPU does: it flushes those of float32, but never of float64.
class SubnormalMode {
 public:
  explicit SubnormalMode(Precision precision);
  ~SubnormalMode();
  SubnormalMode(const SubnormalMode&) = delete;
  SubnormalMode& operator=(const SubnormalMode&) = delete;

 private:
  unsigned saved_ = 0;
};

}  // namespace fdtd
