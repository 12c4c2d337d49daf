"""Currents, and the probe, flux, dft and far_field monitors."""

import h5py
import numpy as np
import pytest
from optics_scenes import FREQUENCIES, INF, PULSE, Z0, C, monitor, pulse_at, pulse_spectrum, read, scene, spectrum
from scipy.special import h1vp, hankel1, jv, jvp

K = 2 * np.pi * np.array(FREQUENCIES) / C
CIRCLE = {"min": "0 deg", "max": "355 deg", "count": 72}


def current(component, center, **keys):
    return {"type": "current", "component": component, "center": center, "waveform": PULSE} | keys


def probe(name, center, **keys):
    return {"name": name, "type": "probe", "center": center} | keys


@pytest.mark.parametrize(("model", "component", "impedance"), [("tmz", "Ez", Z0), ("tez", "Hz", 1 / Z0)])
def test_a_line_current_off_the_grid_converges_to_the_hankel_function(fdtd, model, component, impedance):
    errors = []
    for cells in (60, 120):
        spot = monitor("spot", "dft", [0.5, 0.4], [0, 0], components=[component])
        source = current(component, [-0.3 + 0.9 / cells, -0.2], amplitude=2)
        found = read(fdtd.run(scene(model, [cells, cells], 3 / cells, 20, sources=[source], monitors=[spot])))
        distance = np.hypot(*np.subtract(spot["center"], source["center"]))
        exact = -K * impedance / 4 * hankel1(0, K * distance) * 2 * pulse_spectrum()
        assert found[f"spot/{component}"].shape == (3, 1, 1)
        errors.append(np.abs(found[f"spot/{component}"].ravel() / exact - 1).max())
    assert errors[1] < 0.01
    assert errors[0] / errors[1] == pytest.approx(4, abs=0.4)


@pytest.mark.parametrize(
    ("model", "component", "sides", "center", "length"),
    [
        ("tmz", "Ez", "periodic", 0, 0.1),
        ("tmz", "Ez", "periodic", 0.033, 0.1),
        ("tez", "Ey", "periodic", 0, 0.1),
        ("tmz", "Ez", "pmc", 0, INF),
        ("tez", "Ey", "pec", 0, 0.1),
    ],
)
def test_a_sheet_from_wall_to_wall_makes_a_plane_wave(fdtd, model, component, sides, center, length):
    config = scene(
        model,
        [120, 5],
        [0.0125, 0.02],
        17,
        boundaries={"x": "cpml", "y": sides},
        sources=[current(component, [-0.1, center], size=[0, length])],
        monitors=[probe(name, [0.2, y]) for name, y in [("low", -0.05), ("middle", 0.007), ("high", 0.05)]],
    )
    found = read(fdtd.run(config))
    assert np.abs(found[f"middle/{component}"] / (-Z0 / 2) - pulse_at(found["middle/time"] - 0.3 / C)).max() < 2e-3
    for edge in ("low", "high"):
        assert found[f"{edge}/{component}"] == pytest.approx(found[f"middle/{component}"], abs=1e-9)


def test_a_force_on_a_string_sends_out_its_integral(fdtd):
    """For f = s(t) delta(x), u is the integral of s up to t - |x| / c, over 2 c."""
    config = {
        "model": "wave1d",
        "grid": {"cells": 400, "spacing": 0.01},
        "time": {"duration": 2},
        "boundaries": {"all": "absorbing"},
        "materials": {"string": {"speed": 3}},
        "background": "string",
        "sources": [current("u", [1.234], amplitude=5, waveform={"type": "ricker", "frequency": 2})],
        "monitors": [probe("end", [4])],
    }
    found = read(fdtd.run(config))
    lag = found["end/time"] - np.sqrt(2) / 2 - (4 - 1.234) / 3
    exact = 5 / (2 * 3) * lag * np.exp(-((2 * np.pi * lag) ** 2))
    assert np.abs(found["end/u"] - exact).max() < 2e-3 * exact.max()


@pytest.mark.parametrize(("model", "component", "impedance"), [("tmz", "Ez", Z0), ("tez", "Hz", 1 / Z0)])
def test_all_boxes_around_a_source_and_its_far_field_hold_the_same_power(fdtd, model, component, impedance):
    monitors = [
        monitor("small", "flux", [0.013, 0], [0.31, 0.277]),
        monitor("large", "flux", [-0.05, 0.021], [1.2, 0.9]),
        monitor("beside", "flux", [0.4, 0.1], [0.333, 0.5]),
        monitor("far", "far_field", [0, 0.01], [0.91, 0.8], angles=CIRCLE),
    ]
    config = scene(model, [80, 90], [0.025, 0.02], 25, sources=[current(component, [0, 0])], monitors=monitors)
    found = read(fdtd.run(config))
    power = found["small/flux"]
    assert power / (K * impedance / 4 * np.abs(pulse_spectrum()) ** 2) == pytest.approx(1, rel=0.012)
    assert found["large/flux"] / power == pytest.approx(1, rel=1e-6)
    assert found["beside/flux"] / power == pytest.approx(0, abs=1e-6)
    assert 2 * np.pi * found["far/intensity"].mean(axis=1) / power == pytest.approx(1, rel=1e-4)
    assert 2 * np.pi * found["far/intensity"] / power[:, None] == pytest.approx(1, rel=0.005)


def test_two_sources_in_glass_steer_a_beam(fdtd):
    sources = [current("Ez", [0, 0]), current("Ez", [0.1, 0.15], waveform=PULSE | {"phase": 2.0})]
    far = monitor("far", "far_field", [0, 0], [0.6, 0.6], angles=CIRCLE)
    medium = {"materials": {"glass": {"index": 1.5}}, "background": "glass"}
    found = read(fdtd.run(scene("tmz", [90, 90], 0.0125, 20, sources=sources, monitors=[far], **medium)))
    path = 0.1 * np.cos(found["far/angle"]) + 0.15 * np.sin(found["far/angle"])
    array_factor = np.abs(1 + np.exp(-1j - 1.5j * np.outer(K, path))) ** 2
    alone = K * Z0 / (8 * np.pi) * np.abs(pulse_spectrum()) ** 2
    assert found["far/intensity"] / alone[:, None] == pytest.approx(array_factor, abs=0.015)


def test_a_cylinder_scatters_a_slanted_wave_as_the_mie_series_says(fdtd):
    """The inner box lies in the total field, the outer one in the scattered field."""
    wave = {"type": "plane_wave", "min": [-0.7, -0.7], "max": [0.7, 0.7], "direction": [2, 1], "waveform": PULSE}
    config = scene(
        "tmz",
        [90, 90],
        0.025,
        40,
        materials={"glass": {"index": 1.5}},
        geometry=[{"shape": "circle", "center": [0, 0], "radius": 0.4, "material": "glass"}],
        sources=[wave],
        monitors=[
            monitor(name, "far_field", [0, 0], [size, size], angles=CIRCLE)
            for name, size in [("in", 1.1), ("out", 1.6)]
        ],
    )
    found = read(fdtd.run(config))
    n, x = np.arange(-15, 16), 0.4 * K[1]
    slope = 1.5 * jvp(n, 1.5 * x) / jv(n, 1.5 * x)
    series = (slope * jv(n, x) - jvp(n, x)) / (slope * hankel1(n, x) - h1vp(n, x))
    turns = np.exp(1j * np.outer(found["out/angle"] - np.arctan2(1, 2), n))
    exact = 2 / (np.pi * K[1]) * np.abs(turns @ series) ** 2
    assert found["out/intensity"][1] / found["out/incident"][1] == pytest.approx(exact, abs=0.005 * exact.max())
    assert np.abs(found["in/intensity"] - found["out/intensity"]).max() < 1e-5 * found["out/intensity"].max()


def test_a_dipole_has_its_power_and_pattern(fdtd):
    cosines, weights = np.polynomial.legendre.leggauss(6)
    angles = {"theta": np.arccos(cosines[::-1]).tolist(), "phi": {"min": "0 deg", "max": "330 deg", "count": 12}}
    source = current("Ex", [0.025, 0, 0], waveform={"type": "ricker", "frequency": C})
    monitors = [
        monitor("box", "flux", [0, 0, 0], [0.33, 0.3, 0.27]),
        monitor("far", "far_field", [0, 0, 0], [0.4, 0.37, 0.4], **angles),
    ]
    found = read(fdtd.run(scene("maxwell3d", [32, 32, 32], 0.05, 5, sources=[source], monitors=monitors)))
    ratio = np.array(FREQUENCIES) / C
    moment = 2 / np.sqrt(np.pi) * ratio**2 / C * np.exp(-(ratio**2))
    power = found["box/flux"]
    assert power / (Z0 * K**2 * moment**2 / (6 * np.pi)) == pytest.approx(1, rel=0.015)
    assert 2 * np.pi * found["far/intensity"].mean(axis=2) @ weights / power == pytest.approx(1, rel=1e-3)
    pattern = 1 - np.outer(np.sin(found["far/theta"]), np.cos(found["far/phi"])) ** 2
    assert np.abs(found["far/intensity"] / power[:, None, None] * 8 * np.pi / 3 - pattern).max() < 0.01


def test_a_thinned_map_of_the_whole_grid_matches_a_probe(fdtd):
    monitors = [monitor("map", "dft", [0, 0], [3, 2.5]), probe("ez", [0.3, -0.2]), probe("hy", [0.325, -0.2])]
    folder = fdtd.run(scene("tmz", [60, 50], 0.05, 40, sources=[current("Ez", [0, 0.1])], monitors=monitors))
    found = read(folder)
    time = found["ez/time"]
    assert [found[f"map/{name}"].shape for name in ("Ez", "Hx", "Hy")] == [(3, 51, 61), (3, 50, 61), (3, 51, 60)]
    assert found["map/Ez"][:, 21, 36] / spectrum(found["ez/Ez"], time) == pytest.approx(1, abs=1e-7)
    assert found["map/Hy"][:, 21, 36] / spectrum(found["hy/Hy"], time - time[1] / 2) == pytest.approx(1, abs=1e-7)
    with h5py.File(folder / "results.h5") as results:
        assert results["monitors/map/Hy"].attrs["origin"] == pytest.approx([-1.475, -1.25])


def test_flux_on_the_edge_of_the_grid(fdtd):
    """Nothing crosses a conductor, and the two copies of a periodic seam are one line."""
    lines = {"wall": ([1, 0], [0, 1]), "low": ([0, -0.5], [2, 0]), "high": ([0, 0.5], [2, 0])}
    config = scene(
        "tez",
        [40, 20],
        0.05,
        20,
        boundaries={"x_min": "cpml", "x_max": "pec", "y": "periodic"},
        sources=[current("Hz", [0.3, 0.2])],
        monitors=[monitor(name, "flux", *place) for name, place in lines.items()],
    )
    found = read(fdtd.run(config))
    assert np.all(found["wall/flux"] == 0)
    assert np.all(found["low/flux"] != 0)
    assert np.array_equal(found["low/flux"], found["high/flux"])


def half_space(index, **flux):
    return scene(
        "tmz",
        [240, 2],
        0.0125,
        22,
        boundaries={"x": {"type": "cpml", "cells": 20}, "y": "periodic"},
        materials={"glass": {"index": index}},
        geometry=[{"shape": "box", "min": [0.3, -INF], "max": [INF, INF], "material": "glass"}],
        sources=[current("Ez", [-1, 0], size=[0, 0.025])],
        monitors=[monitor("front", "flux", [-0.41, 0], [0, 0.025]) | flux],
    )


def test_subtracting_an_empty_run_leaves_the_reflection(fdtd):
    empty = fdtd.run(half_space(1))
    reflected = read(fdtd.run(half_space(2, subtract=str(empty))))["front/flux"]
    assert -reflected / read(empty)["front/flux"] == pytest.approx(1 / 9, rel=0.01)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("monitors.0.frequencies=[3e8]", "frequencies"),
        ("monitors.0.center=[-0.4, 0]", "center"),
        ("grid.spacing=[0.013, 0.0125]", "spacing"),
        ("grid.origin=[-1.501, -0.0125]", "shifted"),
    ],
)
def test_a_run_that_does_not_match_is_not_subtracted(fdtd, change, cause):
    config = fdtd.write(half_space(2, subtract=str(fdtd.run(half_space(1)))))
    assert cause in fdtd("run", config, "--set", change, "--out", "refused", status=2).stderr
    assert not (fdtd.folder / "refused").exists()


def test_a_lossy_cavity_rings_at_its_discrete_modes(fdtd):
    conductivity = 1e-4
    config = scene(
        "tmz",
        [24, 18],
        0.05,
        60,
        boundaries={"all": "pec"},
        materials={"damp": {"conductivity": conductivity}},
        background="damp",
        sources=[current("Ez", [0.13, -0.21], waveform={"type": "ricker", "frequency": C})],
        monitors=[
            {
                "name": "modes",
                "type": "resonances",
                "center": [-0.27, 0.12],
                "component": "Ez",
                "band": [0.5 * C, 1.45 * C],
            }
        ],
    )
    folder = fdtd.run(config, "--precision", "float32")
    with h5py.File(folder / "results.h5") as results:
        dt = results.attrs["dt"]
    wave_numbers = [
        np.hypot(np.sin(m * np.pi / 48), np.sin(n * np.pi / 36)) / 0.05
        for m, n in [(1, 1), (2, 1), (1, 2), (3, 1), (2, 2)]
    ]
    exact = np.arcsin(C * dt * np.array(wave_numbers)) / (np.pi * dt)
    found = read(folder)
    assert found["modes/frequency"] == pytest.approx(exact, rel=2e-5)
    assert found["modes/q"] == pytest.approx(2 * np.pi * exact / (conductivity * Z0 * C), rel=1e-3)
    assert found["modes/error"].max() < 1e-5
