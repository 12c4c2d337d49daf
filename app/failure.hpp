#pragma once

#include <exception>
#include <new>
#include <string>

namespace fdtd {

/// What to tell the user of an exception.
inline std::string explain(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return "out of memory; use fewer cells or smaller snapshots and monitors (fdtd check predicts the need)";
}

}  // namespace fdtd
