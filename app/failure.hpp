#pragma once

#include <exception>
#include <new>
#include <string>

#include "app/console.hpp"
#include "solver/core/errors.hpp"

namespace fdtd {

/// What to tell the user of an exception.
inline std::string explain(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return "out of memory; use fewer cells or smaller snapshots and monitors (fdtd check predicts the need)";
}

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
