#pragma once

#include <cmath>

#include "solver/core/portable.hpp"

namespace fdtd {

/// Consecutive samples along x that are loaded, updated and stored together. The physics is written for any type
/// with these operations: the GPU uses this one, and the CPU one that wraps its vector registers.
template <class T, int Width>
struct alignas((Width & -Width) * sizeof(T)) Pack {
  using Real = T;
  static constexpr int width = Width;

  Real lanes[Width];

  template <class Lane>
  FDTD_PORTABLE static Pack generate(const Lane& lane) {
    Pack pack;
    FDTD_UNROLL
    for (int i = 0; i < Width; ++i) pack.lanes[i] = lane(i);
    return pack;
  }
  FDTD_PORTABLE static Pack all(Real value) {
    return generate([&](int) { return value; });
  }
  FDTD_PORTABLE static Pack load(const Real* from) { return *reinterpret_cast<const Pack*>(from); }
  /// For memory that no thread writes meanwhile, which lets a GPU load it ahead of earlier stores.
  FDTD_PORTABLE static Pack load_constant(const Real* from) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Pack) == sizeof(int4)) {
      const int4 bits = __ldg(reinterpret_cast<const int4*>(from));
      Pack pack;
      memcpy(&pack, &bits, sizeof(Pack));
      return pack;
    }
#endif
    return load(from);
  }
  FDTD_PORTABLE void store(Real* to) const { *reinterpret_cast<Pack*>(to) = *this; }

  FDTD_PORTABLE Pack operator-() const {
    return generate([&](int i) { return -lanes[i]; });
  }
  FDTD_PORTABLE Pack operator+(const Pack& other) const {
    return generate([&](int i) { return lanes[i] + other.lanes[i]; });
  }
  FDTD_PORTABLE Pack operator-(const Pack& other) const {
    return generate([&](int i) { return lanes[i] - other.lanes[i]; });
  }
  FDTD_PORTABLE Pack operator*(const Pack& other) const {
    return generate([&](int i) { return lanes[i] * other.lanes[i]; });
  }
  /// a b + c, rounded once. Compilers fuse nothing themselves, so these are the only fused operations.
  FDTD_PORTABLE friend Pack fused(const Pack& a, const Pack& b, const Pack& c) {
    return generate([&](int i) { return std::fma(a.lanes[i], b.lanes[i], c.lanes[i]); });
  }

  /// The pack one sample further along x in `direction`, where `entering` is the sample that this one lacks.
  FDTD_PORTABLE Pack shifted(int direction, Real entering) const {
    return generate(
        [&](int i) { return i + direction < 0 || i + direction >= Width ? entering : lanes[i + direction]; });
  }
};

}  // namespace fdtd
