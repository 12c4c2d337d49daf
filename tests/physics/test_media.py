"""Losses, poles and smoothed interfaces against closed forms."""

import numpy as np
import pytest
from lattice import EPS0, Z0, C, relative_error, solve

F = np.linspace(0.4e9, 1.2e9, 9)
DEBYE = {"type": "debye", "delta_epsilon": 2, "tau": 1e-10}
LORENTZ = {"type": "lorentz", "delta_epsilon": 0.5, "frequency": 0.9e9, "damping": 0.4e9}
DRUDE = {"type": "drude", "frequency": 0.6e9, "damping": 0.5e9}
ADDED_BY = {
    "debye": 2 / (1 - 2j * np.pi * F * 1e-10),
    "lorentz": 0.5 * 0.9e9**2 / (0.9e9**2 - F**2 - 0.4e9j * F),
    "drude": -(0.6e9**2) / (F**2 + 0.5e9j * F),
}
MEDIA = {
    "conductor": {"epsilon": 2, "conductivity": 0.03},
    "magnetic": {"epsilon": 1.5, "mu": 2},
    "debye": {"epsilon": 2, "poles": [DEBYE]},
    "lorentz": {"epsilon": 2, "poles": [LORENTZ]},
    "drude": {"epsilon": 1, "poles": [DRUDE]},
    "everything": {"epsilon": 1.5, "mu": 1.3, "conductivity": 0.01, "poles": [DEBYE, LORENTZ, DRUDE]},
}


def index_and_impedance(medium):
    epsilon = medium["epsilon"] + 1j * medium.get("conductivity", 0) / (2 * np.pi * F * EPS0)
    epsilon = epsilon + sum(ADDED_BY[pole["type"]] for pole in medium.get("poles", []))
    index = np.sqrt(epsilon * medium.get("mu", 1))
    return index, medium.get("mu", 1) / index


def field_of_a_sheet(fdtd, model, medium, spacing, face):
    """E at x = 0.1 m, for a sheet of 1 A/m at x = -0.1 m in front of a medium that starts at `face`."""
    name, sides = ("Ez", "pmc") if model == "tmz" else ("Ey", "pec")
    waveform = {"type": "gaussian", "frequency": 0.8e9, "width": 0.8e-9, "phase": np.pi / 2}
    config = {
        "model": model,
        "grid": {"size": [0.64, spacing], "spacing": spacing, "origin": [-0.32, 0]},
        "time": {"duration": 24e-9},
        "boundaries": {"x": {"type": "cpml", "cells": round(0.2 / spacing)}, "y": sides},
        "materials": {"medium": medium},
        "geometry": [{"shape": "box", "min": [face, -1], "max": [1, 1], "material": "medium"}],
        "sources": [
            {"type": "current", "component": name, "center": [-0.1, spacing / 2], "size": [0, spacing]}
            | {"waveform": waveform}
        ],
        "monitors": [{"name": "inside", "type": "probe", "center": [0.1, 0], "components": [name]}],
    }
    probe = solve(fdtd, config).monitors["inside"]
    lag = probe["time"] - 4e-9
    transform = np.exp(2j * np.pi * np.outer(F, probe["time"]))
    return transform @ probe[name] / (transform @ (-np.exp(-((lag / 0.8e-9) ** 2)) * np.sin(2 * np.pi * 0.8e9 * lag)))


def fresnel(medium, face):
    index, impedance = index_and_impedance(medium)
    path = face + 0.1 + index * (0.1 - face)
    return -Z0 * impedance / (1 + impedance) * np.exp(2j * np.pi * F / C * path)


@pytest.mark.parametrize(("model", "name"), [("tez", name) for name in MEDIA] + [("tmz", "everything")])
def test_a_wave_enters_a_medium_as_fresnel_says(fdtd, model, name):
    def error(spacing):
        face = 0.3 * spacing
        return relative_error(field_of_a_sheet(fdtd, model, MEDIA[name], spacing, face), fresnel(MEDIA[name], face))

    coarse, fine = error(0.004), error(0.002)
    assert fine < 3e-3
    assert coarse / fine == pytest.approx(4, rel=0.1)


def test_moving_a_face_by_a_tenth_of_a_cell_moves_the_answer_by_as_much(fdtd):
    faces = 0.004 * np.linspace(0.3, 0.7, 5)
    computed = np.diff([field_of_a_sheet(fdtd, "tez", MEDIA["debye"], 0.004, float(x)) for x in faces], axis=0)
    assert relative_error(computed, np.diff([fresnel(MEDIA["debye"], x) for x in faces], axis=0)) < 0.1
