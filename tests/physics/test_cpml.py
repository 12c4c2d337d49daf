"""The default CPML is quiet and stays stable."""

import re

import h5py
import numpy as np
import pytest
from lattice import COMPONENTS, DIMENSIONS, Z0, C, electric, random_fields, relative_error, solve
from warned import check_warnings

# With cells of 1 mm, the pulse has 30 cells a wavelength in vacuum and about 15 in these.
MEDIA = {
    "vacuum": {"epsilon": 1},
    "dielectric": {"epsilon": 4},
    "lossy": {"epsilon": 3, "conductivity": 0.2},
    "dispersive": {
        "epsilon": 2,
        "poles": [
            {"type": "debye", "delta_epsilon": 1, "tau": 8e-12},
            {"type": "lorentz", "delta_epsilon": 1, "frequency": 30e9, "damping": 5e9},
            {"type": "drude", "frequency": 3e9, "damping": 3e9},
        ],
    },
}


def open_scene(model, cells, medium, top, steps):
    """The medium lies below y = `top`. The origin is at the centre."""
    n = DIMENSIONS[model]
    return {
        "model": model,
        "grid": {"cells": cells, "spacing": 1e-3, "origin": -cells * 0.5e-3},
        "time": {"steps": steps, "courant": 0.99},
        "boundaries": {"all": "cpml"},
        "materials": {"medium": MEDIA[medium]},
        "geometry": [{"shape": "box", "min": [-1] * n, "max": [1, top, 1][:n], "material": "medium"}],
    }


def worst_echo(fdtd, model, medium, top, inner, margin, steps):
    """In dB, two cells from the layer, against a grid `margin` cells larger on each side."""
    n, name, near = DIMENSIONS[model], COMPONENTS[model][0 if model == "tmz" else 1], (inner / 2 - 2) * 1e-3
    spots = {"side": [near, 0, 0], "below": [0, -near, 0], "corner": [near, -near, near], "above": [-near, near, 0]}
    waveform = {"type": "gaussian", "frequency": 10e9, "width": 5e-11, "phase": np.pi / 2}
    excitation = {
        "sources": [{"type": "current", "component": name, "center": [0] * n, "waveform": waveform}],
        "monitors": [{"name": key, "type": "probe", "center": at[:n]} for key, at in spots.items()],
    }
    small, large = (
        solve(fdtd, open_scene(model, inner + 20 + 2 * extra, medium, top, steps) | excitation).monitors
        for extra in (0, margin)
    )
    echoes = []
    for spot in spots:
        got, expected = (np.array([run[spot][c] for c in electric(model)]) for run in (small, large))
        echoes.append(np.linalg.norm(got - expected, axis=0).max() / np.linalg.norm(expected, axis=0).max())
    return 20 * np.log10(max(echoes))


@pytest.mark.parametrize("model", ["tmz", "tez"])
@pytest.mark.parametrize(
    ("medium", "top"), [("vacuum", 1)] + [(name, top) for name in list(MEDIA)[1:] for top in (1, -0.0053)]
)
@pytest.mark.slow
def test_the_echo_is_under_70_db_beside_the_layer_and_in_corners(fdtd, model, medium, top):
    assert worst_echo(fdtd, model, medium, top, inner=40, margin=90, steps=400) < -70


@pytest.mark.slow
def test_the_echo_is_under_70_db_in_3d(fdtd):
    assert worst_echo(fdtd, "maxwell3d", "vacuum", 1, inner=20, margin=20, steps=260) < -70


@pytest.mark.slow
def test_nothing_grows_in_a_million_steps(fdtd):
    config = open_scene("tez", 22, "dispersive", -0.0003, 1_000_000)
    config["monitors"] = [{"name": "total", "type": "energy", "every": 50_000}]
    energy = solve(fdtd, config, random_fields("tez", [22, 22]), "float32").monitors["total"]["energy"]
    assert energy[1:].max() < energy[0]
    assert energy[-1] < 1.01 * energy[len(energy) // 2] + 1e-12 * energy[0]


def band(low, high, material):
    return {"shape": "box", "min": [-1, low], "max": [1, high], "material": material}


# What lies on the faces beside the air, as a background and shapes.
CROWDED_FACES = {
    "thin water": ("vacuum", [band(-0.018, -0.014, "water")]),
    "a ferrite shape": ("vacuum", [band(-0.018, -0.014, "ferrite")]),
    "a ferrite background": ("ferrite", [band(-0.014, 1, "vacuum")]),
    "a film of Debye water": ("vacuum", [band(-0.018, -0.017, "debye")]),
}


@pytest.mark.parametrize("model", ["tmz", "tez"])
@pytest.mark.parametrize("face", CROWDED_FACES)
def test_slow_media_on_a_face_do_not_weaken_it_for_the_air(fdtd, model, face):
    def trace(cells):
        pulse = {"type": "gaussian", "frequency": 3e9, "width": 1.2e-10, "phase": np.pi / 2}
        config = open_scene(model, cells, "vacuum", 1, 750)
        config["materials"] = {
            "water": {"epsilon": 81},
            "ferrite": {"mu": 60},
            "debye": {"epsilon": 5, "poles": [{"type": "debye", "delta_epsilon": 75, "tau": 8e-12}]},
        }
        config["background"], config["geometry"] = CROWDED_FACES[face]
        config["sources"] = [{"type": "current", "component": name, "center": [0, 0.005], "waveform": pulse}]
        config["monitors"] = [{"name": "rx", "type": "probe", "center": [0.015, 0.008]}]
        return solve(fdtd, config, precision="float32").monitors["rx"][name]

    name = COMPONENTS[model][0]
    assert 20 * np.log10(relative_error(trace(60), trace(400))) < -70


def test_a_narrow_gap_of_air_sets_the_tuning_of_its_face(fdtd):
    def trace(cells):
        pulse = {"type": "gaussian", "frequency": 10e9, "width": 5e-11, "phase": np.pi / 2}
        config = open_scene("tez", 60, "vacuum", 1, 400)
        config["grid"] = {"cells": [cells, 200], "spacing": 1e-3, "origin": [-cells * 0.5e-3, 0]}
        config["boundaries"] = {"x": "cpml"}
        config["materials"], config["background"] = {"water": {"epsilon": 81}}, "water"
        config["geometry"] = [band(0.099, 0.103, "pec"), band(0.1, 0.102, "vacuum")]
        config["sources"] = [{"type": "current", "component": "Hz", "center": [0, 0.101], "waveform": pulse}]
        config["monitors"] = [{"name": "rx", "type": "probe", "center": [0.015, 0.101]}]
        return solve(fdtd, config).monitors["rx"]["Hz"]

    assert 20 * np.log10(relative_error(trace(60), trace(320))) < -70


def small_dipole(model, component, cells_a_wavelength, layer=10, gap=10):
    """A grid of 1 mm, with `gap` cells from the source to the layer."""
    n, cells = DIMENSIONS[model], 2 * (layer + gap)
    frequency = C / (cells_a_wavelength * 1e-3)
    pulse = {"type": "gaussian", "frequency": frequency, "width": 1 / frequency, "phase": np.pi / 2}
    frequencies = [0.7 * frequency, frequency, 1.3 * frequency]
    return {
        "model": model,
        "grid": {"cells": cells, "spacing": 1e-3, "origin": -cells * 0.5e-3},
        "time": {"duration": 14 / frequency},
        "boundaries": {"all": {"type": "cpml", "cells": layer}},
        "sources": [{"type": "current", "component": component, "center": [0] * n, "waveform": pulse}],
        "monitors": [
            {"name": "box", "type": "flux", "center": [0] * n, "size": gap * 1e-3, "frequencies": frequencies}
        ],
    }


def power_error(fdtd, config):
    """Against the closed form for a dipole, or for a line current along z."""
    source = config["sources"][0]
    with h5py.File(fdtd.run(config, "--threads", 1) / "results.h5") as file:
        f, flux = file["monitors/box/frequency"][:], file["monitors/box/flux"][:]
    f0, width = source["waveform"]["frequency"], source["waveform"]["width"]
    lobes = np.exp(-((np.pi * width * (f - f0)) ** 2)) - np.exp(-((np.pi * width * (f + f0)) ** 2))
    k = 2 * np.pi * f / C
    power = k**2 / (6 * np.pi) if config["model"] == "maxwell3d" else k / (4 if source["component"][1] == "z" else 8)
    power *= Z0 if source["component"][0] == "E" else 1 / Z0
    return np.abs(flux / (power * np.pi * width**2 / 4 * lobes**2) - 1).max()


@pytest.mark.parametrize(
    ("model", "component", "cells_a_wavelength"),
    [("tez", "Ey", 600), ("tez", "Ex", 1200), ("tez", "Hz", 1500), ("tmz", "Hx", 600), ("tmz", "Ez", 1500)],
)
def test_a_grid_much_smaller_than_the_wavelength_gives_the_right_power(fdtd, model, component, cells_a_wavelength):
    config = small_dipole(model, component, cells_a_wavelength)
    assert power_error(fdtd, config) < 0.02
    assert check_warnings(fdtd, config) == []


@pytest.mark.slow
def test_a_small_grid_gives_the_right_power_in_3d(fdtd):
    config = small_dipole("maxwell3d", "Ez", 300, gap=6)
    assert power_error(fdtd, config) < 0.02


@pytest.mark.parametrize(
    "keys",
    [{"boundaries": {"x": "cpml", "y": "periodic"}}, {"geometry": [band(y, y, "pec") for y in (-0.002, 0.002)]}],
    ids=["periodic", "two plates"],
)
def test_plane_and_guided_waves_on_a_fine_grid_keep_a_quiet_end(fdtd, keys):
    def trace(cells):
        config = small_dipole("tez", "Ey", 1000) | keys
        config["grid"] = {"cells": [cells, 30], "spacing": 1e-3, "origin": [-cells * 0.5e-3, -0.015]}
        config["sources"][0] |= {"size": [0, 0.004], "waveform": {"type": "ricker", "frequency": C / 0.5}}
        config["time"] = {"steps": 2500}
        config["monitors"] = [{"name": "rx", "type": "probe", "center": [0.005, 0]}]
        return solve(fdtd, config, precision="float32").monitors["rx"]["Hz"]

    assert 20 * np.log10(relative_error(trace(60), trace(1800))) < -70


def test_a_layer_too_thin_for_the_near_field_is_warned_of_with_a_thickness_that_does(fdtd):
    thin = small_dipole("tez", "Ey", 1000, layer=5)
    (warning,) = check_warnings(fdtd, thin)
    assert "monitors.0" in warning and "near field" in warning
    assert power_error(fdtd, thin) > 0.03
    thick = small_dipole("tez", "Ey", 1000, layer=int(re.search(r"CPML (\d+) cells thick", warning)[1]))
    assert check_warnings(fdtd, thick) == []
    assert power_error(fdtd, thick) < 0.02
