#pragma once

#include <cstdint>
#include <span>

#include "solver/model/job.hpp"
#include "solver/plan/split.hpp"
#include "solver/sampling/monitors/taps.hpp"

// The bytes of host memory that a rank's share of a job takes beside its stepper.
namespace fdtd {

/// Snapshots on their way to the disk.
std::int64_t snapshot_memory(const Job& job, const Share& share);

/// The monitors' series on their way to the disk, the spectra that they subtract, and the largest analysis of spectra.
std::int64_t monitor_memory(const Job& job, std::span<const Tap> taps, const Share& share);

/// The signals of resonance monitors and their analysis, if the run takes all its steps.
std::int64_t signal_memory(const Job& job, const Share& share);

}  // namespace fdtd
