"""The parts of the page that the CPU is measured for."""

import os
import re
import sys

from .runs import REPOSITORY, output_of, run, scene_file, table

ONE_CORE = ("run.backend=cpu", "run.threads=1")


def meep_rate(scene: str, steps: int, *grid: str) -> float:
    script = REPOSITORY / "scenarios" / "meep_rate.py"
    text = output_of("env", "OMP_NUM_THREADS=1", sys.executable, script, scene_file(scene), str(steps), *grid)
    return float(re.findall(r"^rate (\S+)", text, re.MULTILINE)[0]) / 1e9


def beside_meep() -> str:
    box, ring = meep_rate("box_2d", 30), meep_rate("ring_2d", 30)
    guide = meep_rate("waveguide_3d", 60, "128", "80e-9")
    rows: list[list[str | float]] = []
    cases: list[tuple[str, float, str, list[str]]] = [
        ("`box_2d`", box, "box_2d", []),
        ("`box_2d`, float64", box, "box_2d", ["run.precision=float64"]),
        ("`ring_2d`", ring, "ring_2d", []),
        ("`waveguide_3d` at 128³", guide, "waveguide_3d", ["grid.cells=128", "grid.spacing=80 nm"]),
    ]
    for label, meep, scene, settings in cases:
        reference = run(scene, *ONE_CORE, *settings, "time.steps=48", "run.kernel=reference")
        blocked = run(scene, *ONE_CORE, *settings, "time.steps=320")
        rows.append([label, meep, reference.rate, blocked.rate, blocked.rate / meep, blocked.rate / reference.rate])
    header = ["scene", "Meep", "`reference`", "`blocked`", "times Meep", "times `reference`"]
    return f"One core of {blocked.report['device']}, in Gcell/s.\n\n{table(header, rows)}"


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
