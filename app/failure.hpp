#pragma once

#include <exception>

#include "app/console.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {

/// What to tell the user of an exception.
const char* explain(const std::exception& error);

/// While it lives, a failure that cannot reach `status_of` still ends in one error and exit status 1: an exception
/// in an OpenMP region or a destructor, or OpenMP's own exit when it cannot start its threads.
class LastResort {
 public:
  LastResort();
  ~LastResort();
  LastResort(const LastResort&) = delete;
  LastResort& operator=(const LastResort&) = delete;
};

/// Runs a command and returns its exit status. If it throws, prints the error.
template <class Command>
int status_of(const Command& command) try {
  return command();
} catch (const InputError& error) {
  log_error(error.what());
  return 2;
} catch (const std::exception& error) {
  log_error(explain(error));
  return 1;
}

}  // namespace fdtd
