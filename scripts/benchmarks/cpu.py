"""The parts of the page that the CPU is measured for."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .runs import REPOSITORY, run, scene_file, table

ONE_CORE = ("run.backend=cpu", "run.threads=1")
ROUNDS = 3


@dataclass
class Case:
    label: str
    scene: str
    precision: str = "float32"
    spacing: float = 0  # with `cells`, in place of the scene's grid
    cells: Sequence[int] = ()

    def settings(self) -> list[str]:
        grid = [f"grid.cells={list(self.cells)}", f"grid.spacing={self.spacing} m"] if self.cells else []
        return [*ONE_CORE, f"run.precision={self.precision}", *grid]


CASES = [
    Case("`box_2d`", "box_2d"),
    Case("`box_2d`, float64", "box_2d", "float64"),
    Case("`ring_2d`", "ring_2d"),
    Case("`waveguide_3d` at 128³", "waveguide_3d", spacing=80e-9, cells=(128, 128, 128)),
    Case("`soi_3d` at 550 × 150 × 50", "soi_3d", spacing=44e-9, cells=(550, 150, 50)),
]


def meep_rates(case: Case, steps: int) -> Iterator[float]:
    """One for each round, in Gcell/s of CPU time. Meep waits in between."""
    script = REPOSITORY / "scenarios" / "meep_rate.py"
    grid = [str(number) for number in (case.spacing, *case.cells)] if case.cells else []
    command = ["env", "OMP_NUM_THREADS=1", sys.executable, str(script), str(scene_file(case.scene)), *grid]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as meep:
        assert meep.stdin and meep.stdout
        for _ in range(ROUNDS):
            print(steps, file=meep.stdin, flush=True)
            yield next(float(line.split()[1]) for line in meep.stdout if line.startswith("rate ")) / 1e9
        meep.communicate()


def kernel_rate(case: Case, kernel: str, steps: int) -> float:
    """In Gcell/s of CPU time, less that of a run of one step."""
    short, long = (run(case.scene, *case.settings(), f"run.kernel={kernel}", f"time.steps={n}") for n in (1, 1 + steps))
    return long.rate * long.step_seconds * steps / (long.cpu_seconds - short.cpu_seconds)


def beside_meep() -> str:
    rows: list[list[str | float]] = []
    for case in CASES:
        rounds = [
            (meep, kernel_rate(case, "reference", 48), kernel_rate(case, "blocked", 192))
            for meep in meep_rates(case, 10)
        ]
        meep, reference, blocked = (float(statistics.median(rates)) for rates in zip(*rounds, strict=True))
        rows.append([case.label, meep, reference, blocked, blocked / meep, blocked / reference])
    device = run("box_2d", *ONE_CORE, "grid.cells=16", "time.steps=1").report["device"]
    header = ["scene", "Meep", "`reference`", "`blocked`", "times Meep", "times `reference`"]
    return f"One core of {device}, in Gcell/s.\n\n{table(header, rows)}"


def scaling() -> str:
    cores = len(os.sched_getaffinity(0))
    rows: list[list[str | float]] = []
    for count in (2**k for k in range(cores.bit_length())):
        steps = f"time.steps={160 * count}"
        threads = run("ring_2d", "run.backend=cpu", f"run.threads={count}", steps)
        ranks = run("ring_2d", *ONE_CORE, steps, ranks=count)
        if count == 1:
            one_thread, one_rank = threads, ranks
        memory = f"{ranks.peak_bytes / one_rank.peak_bytes:.0%}"
        rows.append(
            [count, threads.rate, threads.rate / one_thread.rate, ranks.rate, ranks.rate / one_rank.rate, memory]
        )
    header = ["cores", "as threads, Gcell/s", "speedup", "as ranks, Gcell/s", "speedup", "memory of the largest rank"]
    return f"`ring_2d` on `cpu/blocked`, on {cores} cores of {threads.report['device']}.\n\n{table(header, rows)}"
