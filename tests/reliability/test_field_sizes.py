"""float32 gives float64's result, however small or large the fields are."""

import h5py
import numpy as np
import outputs
import pytest

TINY_STRING = """
model: wave1d
grid: {cells: 16, spacing: 0.1 nm}
time: {steps: 200}
sources: [{type: current, component: u, center: [0.8 nm], size: [0.2 nm], waveform: {type: ricker, frequency: 1e17}}]
monitors: [{name: p, type: probe, center: [0.5 nm]}, {name: w, type: energy}]
output: {snapshots: {every: 50, formats: [hdf5]}}
"""
LOSSY_BOX = """
model: tmz
grid: {cells: [24, 20], spacing: 10 mm}
time: {steps: 200}
boundaries: {x: {type: cpml, cells: 4}}
materials: {wet: {poles: [{type: debye, delta_epsilon: 0.5, tau: 0.1 ns}]}}
geometry: [{shape: box, min: [50 mm, 50 mm], max: [100 mm, 100 mm], material: wet}]
monitors:
  - {name: p, type: probe, center: [80 mm, 70 mm]}
  - {name: w, type: energy}
  - {name: f, type: flux, center: [160 mm, 100 mm], size: [0, 100 mm], frequencies: [0.6 GHz]}
"""


def driven(amplitude):
    pulse = "{type: ricker, frequency: 0.6 GHz}"
    source = f"{{type: current, component: Ez, center: [0.12, 0.1], amplitude: {amplitude}, waveform: {pulse}}}"
    return LOSSY_BOX + f"sources: [{source}]"


def plucked(amplitude):
    bump = f"{{component: Ez, shape: gaussian, center: [0.12, 0.1], width: 0.05, amplitude: {amplitude}}}"
    return LOSSY_BOX + f"initial: [{bump}]"


def assert_close(out, exact):
    found, expected = outputs.datasets(out), outputs.datasets(exact)
    for name in (name for name in expected if name.startswith(("monitors", "snapshots"))):
        assert np.abs(found[name] - expected[name]).max() <= 1e-4 * np.abs(expected[name]).max(), name
    assert expected["monitors/w/energy"].max() > 0


@pytest.mark.parametrize(
    "scene", [TINY_STRING, driven(1e-60), driven(1e33), plucked(1e-40), plucked(3e38)], ids=lambda scene: scene[-24:]
)
def test_float32_agrees_with_float64_and_resumes_with_its_own_bits(fdtd, scene):
    whole = fdtd.run(scene)
    assert_close(whole, fdtd.run(scene, "--precision", "float64"))
    out = fdtd.run(scene, "--set", "time.steps=100", "--set", "output.checkpoint.every=100")
    outputs.assert_same_results(fdtd.run(scene, "--resume", "--kernel", "reference", out=out), whole)


def test_a_checkpoint_without_a_unit_is_in_si_units(fdtd):
    scene = plucked(1e-20)
    out = fdtd.run(scene, "--set", "time.steps=100", "--set", "output.checkpoint.every=100")
    with h5py.File(out / "checkpoint.h5", "r+") as file:
        unit = file.attrs.pop("field_unit")
        for array in file["state"].values():
            array[...] = array[...] * unit
    outputs.reseal(out / "checkpoint.h5")
    assert unit < 1e-19
    assert_close(fdtd.run(scene, "--resume", out=out), fdtd.run(scene))


def test_frames_that_float32_cannot_hold_get_a_warning(fdtd):
    config = fdtd.write(plucked(1e-50) + "\noutput: {snapshots: {every: 50}}")
    assert "too small for frames in float32" in fdtd("check", config).stderr
    assert "too small" not in fdtd("check", config, "--precision", "float64").stderr
    assert "warning" not in fdtd("check", fdtd.write(TINY_STRING)).stderr
