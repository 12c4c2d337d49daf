#pragma once

#include <stdexcept>

namespace fdtd {

/// The user asked for something that cannot be done: exit status 2. The message names the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A valid run failed (disk, device, memory, divergence): exit status 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fdtd
