"""The default CPML is quiet and stays stable."""

import numpy as np
import pytest
from lattice import COMPONENTS, DIMENSIONS, electric, random_fields, solve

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
