"""When `until_decayed` ends a run, and what a static field does to that and to the spectra."""

import numpy as np
import outputs
import pytest

C = 299792458.0
Z0 = 376.730313668
INF = float("inf")
ONE_THREAD = {"backend": "cpu", "threads": 1}


def behind_a_film(axis="x", far_wall="cpml", index=1, at=5.5):
    """A film passes 1e-6 of a pulse, which is far from the monitor when the rest has left."""
    order = slice(None, None, 1 if axis == "x" else -1)
    across = "y" if axis == "x" else "x"

    def slab(low, high, material):
        return {"shape": "box", "min": [low, -INF][order], "max": [high, INF][order], "material": material}

    def line(position):
        return {"center": [position, 0][order], "size": [0, INF][order]}

    pulse = {"type": "gaussian", "frequency": 4 * C, "width": 0.25 / C, "phase": "90 deg"}
    return {
        "model": "tmz",
        "grid": {"cells": [1200, 2][order], "spacing": 0.005},
        "time": {"duration": 25 / C},
        "boundaries": {f"{axis}_min": "cpml", f"{axis}_max": far_wall, across: "periodic"},
        "materials": {"film": {"conductivity": 20}, "glass": {"index": index}},
        "geometry": [slab(0.4, INF, "glass"), slab(0.4, 0.415, "film")],
        "sources": [{"type": "current", "component": "Ez", "waveform": pulse} | line(0.2)],
        "monitors": [{"name": "far", "type": "dft", "components": ["Ez"], "frequencies": [4 * C]} | line(at)],
        "run": ONE_THREAD,
    }


@pytest.mark.parametrize(
    "scene",
    [behind_a_film(), behind_a_film("y", index=2.5), behind_a_film(far_wall="pec", at=1.03)],
    ids=["direct", "slow", "echo"],
)
def test_a_run_waits_for_a_weak_wave_on_its_way_to_a_monitor(fdtd, scene):
    stopped = fdtd.run(scene, "--set", "time.until_decayed=1e-3")
    assert outputs.report(stopped)["steps"] < 7000 and "decayed" not in str(outputs.report(stopped)["warnings"])
    if scene["boundaries"].get("x_max") == "pec":  # the echo returns from the film too, so take the first alone
        scene = scene | {"time": {"duration": 13.9 / C}}
    whole = outputs.datasets(fdtd.run(scene))["monitors/far/Ez"]
    assert np.abs(whole).min() > 0
    assert outputs.datasets(stopped)["monitors/far/Ez"] == pytest.approx(whole, rel=0.02, abs=0)


def test_a_run_that_ends_before_the_wave_arrives_says_so(fdtd):
    out = fdtd.run(behind_a_film(), "--set", "time.until_decayed=1e-3", "--set", f"time.duration={4 / C}")
    assert "no wave had reached 'far'" in outputs.report(out)["warnings"][-1]


def dipole(model, component, width=0.25e-9, **keys):
    """Its pulse has a part at 0 Hz, so it leaves charges behind."""
    axes = 3 if model == "maxwell3d" else 2
    origin = [-0.16] * axes
    along = "xyz".index(component[1])
    for axis in range(axes):
        origin[axis] -= 0.005 * ((axis == along) == (component[0] == "E"))
    waveform = {"type": "gaussian", "width": width}
    return {
        "model": model,
        "grid": {"cells": [32] * axes, "spacing": 0.01, "origin": origin},
        "time": {"duration": 6e-9},
        "boundaries": {"all": {"type": "cpml", "cells": 8}},
        "sources": [{"type": "current", "component": component, "center": [0] * axes, "waveform": waveform}],
        "run": ONE_THREAD,
    } | keys


FREQUENCIES = np.array([0.5e9, 1e9, 1.5e9])
K = 2 * np.pi * FREQUENCIES / C
PULSE = np.sqrt(np.pi) * 0.25e-9 * np.exp(-((np.pi * 0.25e-9 * FREQUENCIES) ** 2))


def box(name, kind, axes, **keys):
    return {"name": name, "type": kind, "center": [0] * axes, "size": 0.1, "frequencies": FREQUENCIES.tolist()} | keys


@pytest.mark.parametrize(
    ("model", "component", "power"),
    [
        ("maxwell3d", "Ez", Z0 * K**2 / (6 * np.pi)),
        ("maxwell3d", "Hx", K**2 / (6 * np.pi * Z0)),
        ("tez", "Ey", Z0 * K / 8),
        ("tmz", "Hx", K / (8 * Z0)),
    ],
)
@pytest.mark.parametrize(
    "time", [{"duration": 8e-9}, {"duration": 1e-7, "until_decayed": 1e-9}], ids=["fixed", "decayed"]
)
def test_the_charge_that_a_pulse_leaves_spoils_no_power(fdtd, model, component, power, time):
    axes = 3 if model == "maxwell3d" else 2
    angles = {"theta": [0.0, np.pi / 2], "phi": [0.0, np.pi / 2]} if axes == 3 else {"angles": [0.0, np.pi / 2]}
    monitors = [box("box", "flux", axes), box("far", "far_field", axes, **angles)]
    out = fdtd.run(dipole(model, component, time=time, monitors=monitors))
    found = outputs.datasets(out)
    assert not outputs.report(out)["warnings"] and outputs.report(out)["steps"] < 1000
    assert found["monitors/box/flux"] / (power * PULSE**2) == pytest.approx(1, abs=0.02)
    broadside = found["monitors/far/intensity"].reshape(3, -1).max(axis=1)
    assert broadside * (8 * np.pi / 3 if axes == 3 else np.pi) / (power * PULSE**2) == pytest.approx(1, abs=0.03)


def test_a_string_that_stays_displaced_has_the_spectrum_of_a_step(fdtd):
    """u is the integral of the force, over 2 c."""
    scene = {
        "model": "wave1d",
        "grid": {"cells": 200, "spacing": 0.01},
        "time": {"duration": 30, "until_decayed": 1e-8},
        "boundaries": {"all": "absorbing"},
        "materials": {"string": {"speed": 3}},
        "background": "string",
        "sources": [
            {"type": "current", "component": "u", "center": [0.5], "waveform": {"type": "gaussian", "width": 0.1}}
        ],
        "monitors": [{"name": "end", "type": "dft", "center": [1.5], "size": [0], "frequencies": [0.3, 1.7]}],
    }
    out = fdtd.run(scene, "--precision", "float64")
    f = np.array([0.3, 1.7])
    force = np.sqrt(np.pi) * 0.1 * np.exp(-((np.pi * 0.1 * f) ** 2) + 2j * np.pi * f * (0.5 + 1 / 3))
    assert outputs.datasets(out)["monitors/end/u"].ravel() == pytest.approx(force / (6 * -2j * np.pi * f), rel=1e-3)
    assert outputs.report(out)["steps"] < 1000


def test_a_static_field_has_no_spectrum_at_0_hz(fdtd):
    out = fdtd.run(dipole("tez", "Ey", monitors=[box("map", "dft", 2, frequencies=[0, 1e9])]))
    [warning] = outputs.report(out)["warnings"]
    assert "0 Hz" in warning and "'map'" in warning
    assert np.isfinite(outputs.datasets(out)["monitors/map/Ey"]).all()


@pytest.mark.parametrize(
    "keys",
    [
        {"boundaries": {"all": "pec"}},
        # A plasma rings with no magnetic field, and no curl.
        {
            "materials": {"plasma": {"poles": [{"type": "drude", "frequency": 0.7e9, "damping": 0}]}},
            "background": "plasma",
            "boundaries": {"all": "absorber"},
            "grid": {"cells": [100, 100], "spacing": 0.01, "origin": [-0.5, -0.505]},
        },
    ],
    ids=["cavity", "plasma"],
)
def test_a_ringing_field_is_not_static(fdtd, keys):
    spot = {"center": [0.02, 0.01], "components": ["Ey"]}
    monitors = [box("spot", "dft", 2, size=[0, 0], **spot), {"name": "rx", "type": "probe"} | spot]
    out = fdtd.run(dipole("tez", "Ey", monitors=monitors, time={"steps": 3000, "until_decayed": 1e-3}, **keys))
    found, report = outputs.datasets(out), outputs.report(out)
    assert report["steps"] == 3000 and "run longer" in report["warnings"][-1]
    time = found["monitors/rx/time"]
    cut_off = np.exp(2j * np.pi * np.outer(FREQUENCIES, time)) @ found["monitors/rx/Ey"] * time[1]
    assert found["monitors/spot/Ey"].ravel() == pytest.approx(cut_off, rel=1e-6, abs=0)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_a_dark_monitor_does_not_hold_a_run(fdtd, precision):
    """By symmetry, Hx on the source's row is rounding noise."""
    pulse = {"type": "ricker", "frequency": 1e9}
    scene = dipole("tmz", "Ez", time={"steps": 20000, "until_decayed": 1e-7})
    scene["grid"] |= {"cells": [33, 36], "origin": [-0.16, -0.18]}
    scene["sources"] = [{"type": "current", "component": "Ez", "center": [0, 0], "waveform": pulse}]
    without = outputs.report(fdtd.run(scene, "--precision", precision))["steps"]
    scene["monitors"] = [{"name": "null", "type": "probe", "center": [0.02, 1e-7], "components": ["Hx"]}]
    out = fdtd.run(scene, "--precision", precision)
    assert np.abs(outputs.datasets(out)["monitors/null/Hx"]).max() > 0
    assert outputs.report(out)["steps"] < 2 * without


@pytest.mark.parametrize("time", [{"steps": 420}, {"steps": 4000, "until_decayed": 1e-6}], ids=["fixed", "decayed"])
def test_a_run_with_a_static_field_resumes_to_the_same_bits(fdtd, time):
    scene = dipole("tez", "Ey", time=time, monitors=[box("box", "flux", 2)], output={"checkpoint": {"every": 10**6}})
    whole = fdtd.run(scene, "--kernel", "reference")
    last = outputs.attributes(whole)["steps"]
    out = fdtd.run(scene, "--set", "time.steps=50")
    for steps in (last - 40, last - 1, time["steps"], time["steps"]):
        fdtd.run(scene, "--resume", "--set", f"time.steps={steps}", out=out)
    outputs.assert_same_results(out, whole)
    assert not outputs.report(out)["warnings"]
