#pragma once

namespace fdtd {

/// This process's place among those that `mpirun` or `srun` started.
struct MpiLaunch {
  int rank = 0;
  int ranks = 1;
};

/// Reads the launcher's environment variables, without starting MPI. FDTD_ALONE=1 hides them.
MpiLaunch detect_launch();

}  // namespace fdtd
