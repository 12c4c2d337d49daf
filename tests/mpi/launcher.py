"""Runs the program under Open MPI's mpirun."""

import os
import subprocess
from pathlib import Path

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]  # shared memory only, which starts fastest


def has_mpi(fdtd):
    return "MPI: off" not in fdtd("--version").stdout


def errors(stderr):
    """The program's own, without what mpirun adds."""
    return [line for line in stderr.splitlines() if line.startswith("error: ")]


def process_of_rank(launcher: subprocess.Popen, rank):
    """The id of a child of mpirun."""
    for thread in os.listdir(f"/proc/{launcher.pid}/task"):
        for child in Path(f"/proc/{launcher.pid}/task/{thread}/children").read_text().split():
            if f"OMPI_COMM_WORLD_RANK={rank}".encode() in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                return int(child)
    raise LookupError(f"rank {rank} is not running")
