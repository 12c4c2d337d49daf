"""`fdtd check` predicts the memory that monitors, input files and dispersive shapes take."""

import os
import re
import subprocess
import sys

import h5py
import numpy as np
import pytest

pytestmark = pytest.mark.skipif("FDTD_SANITIZED" in os.environ, reason="the sanitizers change memory")

# A child's peak starts at its parent's size, so a small parent stands between.
SHOW_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
SCENE = {
    "model": "tmz",
    "grid": {"cells": [100, 100], "spacing": 1},
    "time": {"steps": 20},
    "sources": [
        {"type": "current", "component": "Ez", "center": [50, 50], "waveform": {"type": "ricker", "frequency": 1e7}}
    ],
    "run": {"backend": "cpu", "threads": 1},
}
PROBES = [{"name": f"p{k}", "type": "probe", "center": [5.3 + 2 * (k % 40), 5.2 + 2 * (k // 40)]} for k in range(1200)]
SPECTRUM = {"min": 1e6, "max": 2e7, "count": 10000}
FLUX = [{"name": "out", "type": "flux", "center": [50, 50], "size": [20, 20], "frequencies": SPECTRUM}]


def peak_bytes(fdtd, config):
    command = [sys.executable, "-S", "-c", SHOW_PEAK, fdtd.path, "run", fdtd.write(config), "--quiet"]
    return 1024 * int(subprocess.run(command, cwd=fdtd.folder, capture_output=True, check=True).stdout.split()[-1])


def assert_predicted(fdtd, config):
    """Returns what the run takes beyond a tiny one."""
    predicted = float(re.search(r"([\d.]+) MB on the host", fdtd("check", fdtd.write(config)).stdout)[1]) * 1e6
    used = peak_bytes(fdtd, config) - peak_bytes(fdtd, SCENE)
    assert predicted == pytest.approx(used, rel=0.15)
    return used


@pytest.mark.parametrize(("monitors", "most"), [(PROBES, 60e6), (FLUX, 160e6)], ids=["probes", "frequencies"])
def test_check_predicts_what_monitors_take(fdtd, monitors, most):
    assert assert_predicted(fdtd, SCENE | {"monitors": monitors}) < most


def test_check_counts_the_arrays_of_input_files(fdtd):
    with h5py.File(fdtd.folder / "arrays.h5", "w") as file:
        file["Ez"], file["epsilon"] = np.ones((1501, 1501)), np.full((1500, 1500), 1.1)
    files = {
        "grid": {"cells": 1500, "spacing": 1},
        "initial": [{"component": "Ez", "file": "arrays.h5"}],
        "geometry": [{"shape": "map", "file": "arrays.h5", "min": [0, 0], "max": [1500, 1500]}],
    }
    assert_predicted(fdtd, SCENE | files)


def test_with_snapshots_check_says_how_much_depends_on_the_disk(fdtd):
    config = SCENE | {"grid": {"cells": 1200, "spacing": 1}, "output": {"snapshots": {"every": 20}}}
    table = fdtd("check", fdtd.write(config)).stdout
    most, waiting = (1e6 * float(re.search(rf"([\d.]+) MB {what}", table)[1]) for what in ("on the host", "of it"))
    assert "upper bound" in table
    assert 0.85 * (most - waiting) < peak_bytes(fdtd, config) - peak_bytes(fdtd, SCENE) < 1.15 * most


def test_what_meshing_frees_is_not_kept(fdtd):
    poles = [{"type": "lorentz", "frequency": frequency, "delta_epsilon": 0.3} for frequency in (5e7, 6e7)]
    ball = {
        "model": "maxwell3d",
        "grid": {"cells": 80, "spacing": 1},
        "materials": {"glass": {"epsilon": 2, "poles": poles}},
        "geometry": [{"shape": "sphere", "center": [40.3, 40.1, 39.8], "radius": 30, "material": "glass"}],
        "sources": [SCENE["sources"][0] | {"center": [40, 40, 40]}],
    }
    assert_predicted(fdtd, SCENE | ball)
