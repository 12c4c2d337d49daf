#pragma once

#include <memory>

#include "solver/stepping/stepper.hpp"

namespace fdtd {

/// Gives in SI units the traces, sums, energy, samples and frames of a float32 stepper that counts its fields in
/// `unit`. The arrays of its state stay in that unit.
std::unique_ptr<Stepper> in_si_units(std::unique_ptr<Stepper> stepper, double unit);

}  // namespace fdtd
