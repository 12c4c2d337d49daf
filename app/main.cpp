#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/failure.hpp"
#include "app/signals.hpp"
#include "solver/core/errors.hpp"

int main(int argc, char** argv) {
  try {
    fdtd::handle_signals();
    return fdtd::dispatch(argc, argv);
  } catch (const fdtd::InputError& error) {
    fdtd::log_error(error.what());
    return 2;
  } catch (const std::exception& error) {
    fdtd::log_error(fdtd::explain(error));
    return 1;
  }
}
