#pragma once

#include <string_view>

// Logs go to stderr and results to stdout.
namespace fdtd {

/// Hides `log_info`; warnings and errors always show.
void set_quiet(bool quiet);

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

/// Throws RunError if stdout cannot take it. A reader that has gone away, as `head` does, is no error.
void print_result(std::string_view text);

}  // namespace fdtd
