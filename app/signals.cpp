#include "app/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace fdtd {
namespace {

std::atomic<int> deferrals{0};
std::atomic<int> noted{0};

// A second signal does not hurry things: launchers and queues often send each one twice.
void on_interrupt(int number) {
  if (deferrals == 0 && noted == 0) std::_Exit(128 + number);
  int none = 0;
  noted.compare_exchange_strong(none, number);
}

void set_handler(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void handle_signals() {
  set_handler(SIGINT, on_interrupt);
  set_handler(SIGTERM, on_interrupt);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) set_handler(SIGHUP, on_interrupt);  // nohup has it ignored
  // These two would kill the process where a failed write is enough.
  set_handler(SIGPIPE, SIG_IGN);
  set_handler(SIGXFSZ, SIG_IGN);
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }
DeferredInterrupts::~DeferredInterrupts() { --deferrals; }

int noted_signal() { return noted; }
int interrupted_status() { return noted == 0 ? 0 : 128 + noted; }

}  // namespace fdtd
