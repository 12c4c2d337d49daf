import shutil

import pytest
from launcher import MPIRUN, has_mpi


@pytest.fixture
def mpi(fdtd):
    """`mpi(3)` is like the fixture `fdtd`, on three ranks."""
    if not has_mpi(fdtd):
        pytest.skip("this build has no MPI")
    if shutil.which("mpirun") is None:
        pytest.skip("mpirun is not installed")

    class Ranks(type(fdtd)):
        def __init__(self, count, *options):
            super().__init__(fdtd.folder)
            self._numbers = fdtd._numbers
            self.launcher = [*MPIRUN, *options, "-n", str(count)]

        def _command(self, arguments):
            return self.launcher + super()._command(arguments)

    return Ranks
