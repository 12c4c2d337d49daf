"""A checkpoint holds only what the poles fill, and one from before today's rules for cut cells still resumes."""

import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import outputs

CUT_CELLS = Path(__file__).with_name("format_1_cut_cells")
PARTICLES = """
model: maxwell3d
grid: {cells: 64, spacing: 5 nm}
time: {steps: 12}
materials:
  gold:
    epsilon: 6
    poles:
      - {type: drude, frequency: 2100 THz, damping: 16 THz}
      - {type: lorentz, frequency: 650 THz, damping: 105 THz, delta_epsilon: 1.1}
geometry:
  - {shape: sphere, center: [30 nm, 30 nm, 30 nm], radius: 15 nm, material: gold}
  - {shape: sphere, center: [290 nm, 280 nm, 290 nm], radius: 15 nm, material: gold}
  - {shape: sphere, center: [160 nm, 280 nm, 80 nm], radius: 15 nm, material: gold}
initial: [{component: Ez, shape: gaussian, center: [150 nm, 160 nm, 170 nm], width: 200 nm}]
monitors: [{name: w, type: energy}]
output: {checkpoint: {every: 100}}
"""


def test_scattered_particles_add_little_to_a_checkpoint(fdtd):
    out = fdtd.run(PARTICLES, "--set", "time.steps=6")
    size = (out / "checkpoint.h5").stat().st_size
    fields = 6 * 4 * 65**3
    assert size < 1.15 * fields  # dense poles would take 2.4 times the fields
    megabytes = float(re.search(r"up to ([\d.]+) MB", fdtd("check", fdtd.write(PARTICLES)).stdout)[1])
    written = 2 * size + (out / "results.h5").stat().st_size
    assert written < 1e6 * megabytes < 1.5 * written
    outputs.assert_same_results(fdtd.run(PARTICLES, "--resume", out=out), fdtd.run(PARTICLES))


def test_a_released_checkpoint_with_other_media_resumes_with_one_warning(fdtd):
    """Never remake these files: they stand for what users have on their disks."""
    out = shutil.copytree(CUT_CELLS, fdtd.folder / "stored")
    resume = ("run", out / "config.yaml", "--out", out, "--resume", "--set")
    assert re.search(r"warning: the checkpoint \S*checkpoint.h5 .* media", fdtd(*resume, "time.steps=2000").stderr)
    energy = outputs.datasets(out)["monitors/w/energy"]
    assert 0 < energy[-1] < energy[0] and np.all(energy < 1.1 * energy[0])
    assert "older fdtd" not in fdtd(*resume, "time.steps=2010").stderr


def test_only_an_older_checkpoint_may_lack_a_pole(fdtd):
    out = fdtd.run(CUT_CELLS / "config.yaml")
    resume = ("run", CUT_CELLS / "config.yaml", "--out", out, "--resume", "--set", "time.steps=80")
    with h5py.File(out / "checkpoint.h5", "r+") as file:
        del file["state/Ex.pole0.current"]
    outputs.reseal(out / "checkpoint.h5")
    assert "Ex.pole0.current" in fdtd(*resume, status=2).stderr
    with h5py.File(out / "checkpoint.h5", "r+") as file:
        del file.attrs["rules_version"]
    outputs.reseal(out / "checkpoint.h5")
    assert "older fdtd" in fdtd(*resume).stderr
