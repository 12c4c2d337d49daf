#pragma once

namespace fdtd {

/// From now on Ctrl-C, SIGTERM and a hang-up end the program with status 128 plus the signal's number.
void handle_signals();

/// While one exists those signals are only noted, so that a run can end in good order.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
};

/// The first signal that was noted; 0 if none came.
int noted_signal();
/// The exit status that a noted signal asks for; 0 if none came.
int interrupted_status();

}  // namespace fdtd
