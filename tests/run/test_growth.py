"""A CPML that feeds the fields ends the run, and a sound run goes on."""

from pathlib import Path

import numpy as np
import outputs
import pytest
import yaml

GRATING = yaml.safe_load("""
model: tez
grid: {cells: [30, 100], spacing: 20 nm}
time: {steps: 100000}
boundaries: {x: periodic, y: cpml}
materials: {si: {index: 3.48}}
geometry: [{shape: box, center: [300 nm, 1 um], size: [300 nm, 220 nm], material: si}]
sources: [{type: current, component: Hz, center: [270 nm, 1.12 um], waveform: {type: ricker, frequency: 200 THz}}]
run: {threads: 1}
""")

GAP = Path(__file__).with_name("metal_gap.yaml")


def failure(fdtd, scene, *flags):
    return fdtd("run", fdtd.write(scene), "--out", "out", "--quiet", *flags, status=1).stderr.splitlines()[-1]


def test_a_gratings_slow_growth_is_found_without_monitors(fdtd):
    error = failure(fdtd, GRATING)
    assert "y_min: absorber" in error and "x_m" not in error and "courant" not in error
    assert outputs.attributes(fdtd.folder / "out")["steps"] < 20000


def test_growth_names_the_wall_and_keeps_the_results_so_far(fdtd):
    error = failure(fdtd, GAP)
    assert "x_min: absorber" in error and "y_m" not in error and "courant" not in error
    out = fdtd.folder / "out"
    root, energy = outputs.attributes(out), outputs.datasets(out)["monitors/total/energy"]
    assert (root["complete"], root["closed"]) == (0, 1) and f"step {root['steps']} " in error
    assert len(energy) == root["steps"] // 50 + 1 and np.isfinite(energy).all()

    assert failure(fdtd, GAP, "--overwrite", "--kernel", "reference") == error
    cured = fdtd.run(
        GAP, "--set", "boundaries.all={type: absorber, cells: 12}", "--set", f"time.steps={3 * root['steps']}"
    )
    energy = outputs.datasets(cured)["monitors/total/energy"]
    assert energy[-1] < 0.01 * energy.max()


def test_a_divergence_under_an_endless_source_blames_the_cpml(fdtd):
    error = failure(fdtd, GAP, "--set", "sources.0.waveform={type: sine, frequency: 500 THz}")
    assert "diverged" in error and "absorber" in error and "courant" not in error


OPEN = yaml.safe_load("""
model: tez
grid: {cells: [40, 36], spacing: 10 mm}
time: {steps: 8000}
boundaries: {all: {type: cpml, cells: 6}}
materials: {ceramic: {epsilon: 30}}
run: {threads: 1}
""")
CURRENT = {
    "type": "current",
    "component": "Ey",
    "center": [0.21, 0.17],
    "waveform": {"type": "gaussian", "width": 2e-10},
}
TABLE = {"type": "samples", "file": "late.csv"}


@pytest.mark.parametrize(
    "keys",
    [
        {"sources": [CURRENT]},
        {"sources": [CURRENT | {"center": [0.03, 0.17]}]},
        {
            "sources": [CURRENT | {"size": [0, np.inf]}],
            "geometry": [{"shape": "box", "min": [0.1, 0], "max": [0.15, 0.04], "material": "pec"}],
        },
        {
            "sources": [CURRENT],
            "geometry": [{"shape": "circle", "center": [0.2, 0.18], "radius": 0.05, "material": "ceramic"}],
        },
        {"sources": [CURRENT | {"component": "Hz", "waveform": TABLE}]},
        {"initial": [{"component": "Ex", "shape": "gaussian", "center": [0.1, 0.1], "width": 0.1}]},
        {
            "grid": {"cells": [1500, 2], "spacing": 0.01},
            "boundaries": {"x": "cpml", "y": "periodic"},
            "sources": [
                {
                    "type": "plane_wave",
                    "min": [0.2, -np.inf],
                    "max": [14.5, np.inf],
                    "direction": [1, 0],
                    "waveform": CURRENT["waveform"],
                }
            ],
            "geometry": [{"shape": "box", "min": [1, -np.inf], "max": [1.1, np.inf], "material": "pec"}],
        },
    ],
    ids=["static", "in_cpml", "through_cpml", "resonator", "table", "initial", "plane_wave"],
)
def test_a_sound_run_goes_on(fdtd, keys):
    (fdtd.folder / "late.csv").write_text("time,value\n0,0\n2e-8,0\n2.02e-8,1\n2.06e-8,-1\n2.08e-8,0\n5e-8,0\n")
    assert outputs.report(fdtd.run(OPEN | keys))["steps"] == 8000
