"""The program against a solver that shares no code with it."""

import numpy as np
import textbook
from lattice import (
    COMPONENTS,
    DIMENSIONS,
    coordinates,
    each_maxwell_model,
    electric,
    random_fields,
    relative_error,
    solve,
)


def ricker(t, frequency):
    a = np.pi * (frequency * t - np.sqrt(2))
    return (1 - 2 * a**2) * np.exp(-(a**2)) * (frequency * t <= 2 * np.sqrt(2))


@each_maxwell_model
def test_maxwell_with_media_and_currents(fdtd, model):
    cells, spacing = [17, 13, 11][: DIMENSIONS[model]], [0.01, 0.013, 0.008][: DIMENSIONS[model]]
    low, high = (np.multiply(spacing, corner[: len(cells)]) for corner in ([3.2, 2.7, 1.3], [11.8, 20, 7.7]))
    places = {name: np.stack(coordinates(name, cells, spacing), axis=-1) for name in COMPONENTS[model]}
    inside = {name: np.all((at > low) & (at < high), axis=-1) for name, at in places.items()}
    amplitudes = {COMPONENTS[model][0]: 0.02, COMPONENTS[model][-1]: 5.0}
    driven = (5, 4, 3)[: len(cells)]
    initial = random_fields(model, cells)

    waveform = {"type": "ricker", "frequency": 2e9, "delay": 2**0.5 / 2e9}
    config = {
        "model": model,
        "grid": {"cells": cells, "spacing": spacing},
        "time": {"steps": 70},
        "materials": {"ferrite": {"epsilon": 3, "mu": 1.7, "conductivity": 0.04}},
        "geometry": [{"shape": "box", "min": low.tolist(), "max": high.tolist(), "material": "ferrite"}],
        "smoothing": False,
        "sources": [
            {"type": "current", "component": name, "center": places[name][driven].tolist(), "amplitude": amplitude}
            | {"waveform": waveform}
            for name, amplitude in amplitudes.items()
        ],
    }
    outcome = solve(fdtd, config, initial)

    def current(name, t):
        density = np.zeros(inside[name].shape)
        density[driven] = amplitudes.get(name, 0) * ricker(t, 2e9) / np.prod(spacing)
        return density

    epsilon = {name: np.where(inside[name], 3, 1) for name in electric(model)}
    sigma = {name: np.where(inside[name], 0.04, 0) for name in electric(model)}
    mu = {name: np.where(inside[name], 1.7, 1) for name in COMPONENTS[model] if name[0] == "H"}
    expected = textbook.maxwell(initial, epsilon, mu, sigma, current, spacing, outcome.dt, 70)
    assert relative_error(outcome.fields, expected) < 1e-11


def test_string_with_a_smoothed_step_and_a_force(fdtd):
    initial = random_fields("wave1d", [50])
    waveform = {"type": "gaussian", "width": 1e-3, "delay": 8e-3}
    config = {
        "model": "wave1d",
        "grid": {"cells": 50, "spacing": 0.1},
        "time": {"steps": 200},
        "materials": {"light": {"speed": 400}, "heavy": {"speed": 250}},
        "background": "light",
        "geometry": [{"shape": "box", "min": [2.02], "max": [9], "material": "heavy"}],
        "sources": [{"type": "current", "component": "u", "center": [1.23], "amplitude": 1e6, "waveform": waveform}],
    }
    outcome = solve(fdtd, config, initial)

    node = np.arange(51)
    heavy = np.clip(node + 0.5 - 20.2, 0, 1)
    speed = (heavy / 250**2 + (1 - heavy) / 400**2) ** -0.5
    density = 1e6 * np.maximum(0, 1 - np.abs(node - 12.3)) / 0.1
    expected = textbook.string(
        initial["u"], speed, lambda t: density * np.exp(-((t / 1e-3 - 8) ** 2)), 0.1, outcome.dt, 200
    )
    assert relative_error(outcome.fields["u"], expected) < 1e-11
