"""The absorber wall is quiet, and passive whatever lies in it."""

import numpy as np
import pytest
from lattice import COMPONENTS, DIMENSIONS, each_maxwell_model, solve

SILVER = {"poles": [{"type": "drude", "frequency": 2180e12, "damping": 4.35e12}]}


@pytest.mark.parametrize("model", ["tmz", "tez"])
def test_echo_of_a_default_layer_two_wavelengths_thick(fdtd, model):
    name = COMPONENTS[model][0 if model == "tmz" else 2]

    def traces(cells, wall):
        pulse = {"type": "ricker", "frequency": 15e9}
        scene = {
            "model": model,
            "grid": {"cells": cells, "spacing": 1e-3, "origin": -cells * 0.5e-3},
            "time": {"steps": 400},
            "boundaries": {"all": wall},
            "sources": [{"type": "current", "component": name, "center": [0, 0], "waveform": pulse}],
            "monitors": [{"name": "corner", "type": "probe", "center": [18e-3, -18e-3]}],
        }
        return solve(fdtd, scene).monitors["corner"][name]

    small, wide = traces(120, "absorber"), traces(340, "pec")
    assert 20 * np.log10(np.abs(small - wide).max() / np.abs(wide).max()) < -50


@each_maxwell_model
def test_a_plasmonic_gap_that_runs_into_it_loses_its_energy(fdtd, model):
    n = DIMENSIONS[model]
    pulse = {"type": "ricker", "frequency": 500e12}
    source = {"type": "current", "component": "Ez" if model == "tmz" else "Ey", "center": [0, 25e-9, 0][:n]}
    scene = {
        "model": model,
        "grid": {"cells": [40, 30, 14][:n], "spacing": 10e-9, "origin": [-200e-9, -150e-9, -70e-9][:n]},
        "time": {"duration": 150e-15},
        "boundaries": {"all": {"type": "absorber", "cells": 6}},
        "materials": {"silver": SILVER},
        "geometry": [
            {"shape": "box", "min": [-1, low, -1][:n], "max": [1, high, 1][:n], "material": "silver"}
            for low, high in [(-1, 0), (50e-9, 1)]
        ],
        "sources": [source | {"waveform": pulse}],
        "monitors": [{"name": "total", "type": "energy", "every": 100}],
    }
    energy = solve(fdtd, scene).monitors["total"]["energy"]
    assert 0 <= energy[-1] < 0.05 * energy.max()
