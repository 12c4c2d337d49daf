#include "app/commands.hpp"
#include "app/failure.hpp"
#include "app/ranks.hpp"
#include "app/signals.hpp"

int main(int argc, char** argv) {
  const fdtd::LastResort last_resort;
  return fdtd::status_of([&] {
    fdtd::handle_signals();
    const fdtd::MpiLaunch launch = fdtd::detect_launch();
    return launch.ranks > 1 ? fdtd::main_of_rank(launch, argc, argv) : fdtd::dispatch(argc, argv);
  });
}
