#include "app/failure.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>
#include <string_view>
#include <system_error>

namespace fdtd {
namespace {

constexpr const char* out_of_memory =
    "out of memory; use fewer cells or smaller snapshots and monitors (fdtd check predicts the need)";

std::atomic<bool> is_command_running{false};

// It allocates nothing. The output is left as after a kill, which it is made to survive.
[[noreturn]] void exit_at_once(const char* message) {
  static std::mutex first_to_fail;
  first_to_fail.lock();
  std::fprintf(stderr, "error: %s\n", message);
  std::_Exit(1);
}

// GCC may come here with the exception still in flight, when only errno tells of the cause.
[[noreturn]] void on_terminate() {
  try {
    if (std::current_exception()) throw;
    if (errno == ENOMEM) exit_at_once(out_of_memory);
  } catch (const std::exception& error) {
    exit_at_once(explain(error));
  }
  std::abort();
}

void on_exit_by_library() {
  if (!is_command_running) return;
  exit_at_once(
      "a library ended the program, for the reason above; if it lacked memory or threads, use fewer --threads, or "
      "raise ulimit -v and ulimit -u");
}

}  // namespace

const char* explain(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return out_of_memory;
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  const bool is_from_tbb = std::string_view(error.what()).starts_with("pthread_create");  // which VTK uses
  if (is_from_tbb || (system != nullptr && system->code() == std::errc::resource_unavailable_try_again)) {
    return "cannot start a thread: out of memory or of processes; use fewer --threads, or raise ulimit -v and ulimit "
           "-u";
  }
  return error.what();
}

LastResort::LastResort() {
  std::set_terminate(on_terminate);
  std::atexit(on_exit_by_library);
  is_command_running = true;
}

LastResort::~LastResort() { is_command_running = false; }

}  // namespace fdtd
