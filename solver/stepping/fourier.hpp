#pragma once

#include <cmath>
#include <cstdint>

#include "solver/core/box.hpp"
#include "solver/core/index_range.hpp"
#include "solver/physics/phasor.hpp"
#include "solver/plan/held_sums.hpp"

// Operations that add a batch of recorded steps to the running Fourier sums, in double and in step order,
// and that copy those sums.
namespace fdtd {

/// The steps after `start`, up to and including `start + steps`.
struct Batch {
  Step start = 0;
  int steps = 0;

  /// The first multiple of `stride` among them, over the stride.
  FDTD_PORTABLE Step first_sample(int stride) const { return (start + stride) / stride; }
  FDTD_PORTABLE int samples(int stride) const {
    return static_cast<int>((start + steps) / stride + 1 - first_sample(stride));
  }
};

/// A table of phases, over a box of {frequency, sampled step}.
struct PhaseTable {
  Box box;
  int stride = 1;
  const double* frequencies = nullptr;
  Phasor* phases = nullptr;
};

struct TabulatePhases {
  static constexpr bool fuses = true;

  Batch batch;
  double dt;

  FDTD_PORTABLE void operator()(const PhaseTable& table, Index3 at) const {
    if (at.y >= batch.samples(table.stride)) return;
    const auto step = static_cast<double>((batch.first_sample(table.stride) + at.y) * table.stride);
    table.phases[table.box.offset(at)] = unit_phasor(table.frequencies[at.x] * dt * step);
  }
};

/// The sums of one tap, over a box of {group of slots, frequency}.
template <class Real>
struct DftSums {
  Box box;
  int stride = 1;
  std::int64_t slots = 0;
  const Real* records = nullptr;
  const Phasor* phases = nullptr;
  double* sums = nullptr;
};

template <class Real, int Lanes>
struct AddToDftSums {
  static constexpr bool fuses = true;

  Batch batch;

  FDTD_PORTABLE void operator()(const DftSums<Real>& spectrum, Index3 at) const {
    const int samples = batch.samples(spectrum.stride);
    if (samples == 0) return;
    const std::int64_t frequencies = spectrum.box.hi.y;
    const std::int64_t slot = std::int64_t{at.x} * Lanes;
    double* real_sums = spectrum.sums + at.y * spectrum.slots + slot;
    double* imaginary_sums = real_sums + frequencies * spectrum.slots;

    double re[Lanes];
    double im[Lanes];
    for (int i = 0; i < Lanes; ++i) re[i] = real_sums[i];
    for (int i = 0; i < Lanes; ++i) im[i] = imaginary_sums[i];
    const Real* values = spectrum.records + slot;
    const Phasor* phases = spectrum.phases + at.y;
    int k = 0;
    for (; k + steps_at_once <= samples; k += steps_at_once) {
      add_steps<steps_at_once>(values + k * spectrum.slots, phases + k * frequencies, spectrum, re, im);
    }
    for (; k < samples; ++k) add_steps<1>(values + k * spectrum.slots, phases + k * frequencies, spectrum, re, im);
    for (int i = 0; i < Lanes; ++i) real_sums[i] = re[i];
    for (int i = 0; i < Lanes; ++i) imaginary_sums[i] = im[i];
  }

 private:
  // With a single lane, only the loads of several steps can overlap.
  static constexpr int steps_at_once = Lanes == 1 ? 12 : 1;

  template <int Steps>
  FDTD_PORTABLE static void add_steps(const Real* values, const Phasor* phases, const DftSums<Real>& spectrum,
                                      double (&re)[Lanes], double (&im)[Lanes]) {
    Phasor phase[Steps];
    Real value[Steps][Lanes];
    FDTD_UNROLL
    for (int k = 0; k < Steps; ++k) {
      phase[k] = phases[k * std::int64_t{spectrum.box.hi.y}];
      for (int i = 0; i < Lanes; ++i) value[k][i] = values[k * spectrum.slots + i];
    }
    FDTD_UNROLL
    for (int k = 0; k < Steps; ++k) {
      FDTD_UNROLL
      for (int i = 0; i < Lanes; ++i) {
        re[i] = std::fma(static_cast<double>(value[k][i]), phase[k].re, re[i]);
        im[i] = std::fma(static_cast<double>(value[k][i]), phase[k].im, im[i]);
      }
    }
  }
};

enum class Toward : std::uint8_t { band, store };

/// Copies one sample's sums between their store and a band, which has `range` of the tap's [frequency][sample] as pairs
/// of a real and an imaginary part.
template <Toward Direction>
struct CopySums {
  HeldSums held;
  Box tap;
  IndexRange range;
  std::int64_t first_frequency;  // of the range
  std::int64_t slots;
  double* real_sums;
  double* imaginary_sums;
  double* band;

  FDTD_PORTABLE void operator()(Index3 at) const {
    const std::int64_t samples = tap.size();
    std::int64_t slot = first_frequency * slots + held.slots.offset(at);
    for (auto k = first_frequency * samples + tap.offset(at) - range.first; k < range.count; k += samples) {
      if (k >= 0 && Direction == Toward::band) {
        // Adding 0 drops the sign of a zero, the one thing in which kernels may differ.
        band[2 * k] = held.sign * real_sums[slot] + 0.0;
        band[2 * k + 1] = held.sign * imaginary_sums[slot] + 0.0;
      } else if (k >= 0) {
        real_sums[slot] = held.sign * band[2 * k];
        imaginary_sums[slot] = held.sign * band[2 * k + 1];
      }
      slot += slots;
    }
  }
};

}  // namespace fdtd
