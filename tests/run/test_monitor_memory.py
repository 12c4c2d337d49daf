"""`fdtd check` predicts the memory that monitors take."""

import os
import re
import subprocess
import sys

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


@pytest.mark.parametrize(("monitors", "most"), [(PROBES, 60e6), (FLUX, 160e6)], ids=["probes", "frequencies"])
def test_check_predicts_what_monitors_take(fdtd, monitors, most):
    config = SCENE | {"monitors": monitors}
    predicted = float(re.search(r"([\d.]+) MB on the host", fdtd("check", fdtd.write(config)).stdout)[1]) * 1e6
    used = peak_bytes(fdtd, config) - peak_bytes(fdtd, SCENE)
    assert predicted == pytest.approx(used, rel=0.15)
    assert used < most
