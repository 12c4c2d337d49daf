"""What the tests of sources and monitors share. Scenes are at the metre scale: the central wavelength is 1 m."""

import h5py
import numpy as np

C = 299792458.0
Z0 = 1.25663706212e-6 * C
INF = float("inf")

PULSE = {"type": "gaussian", "frequency": C, "width": 1.5 / C, "phase": 1.0}
FREQUENCIES = [0.9 * C, C, 1.1 * C]


def scene(model, cells, spacing, duration, **keys):
    """A grid centred on the origin, open on all sides. `duration` is in periods."""
    spacing = np.broadcast_to(spacing, len(cells))
    return {
        "model": model,
        "grid": {"cells": cells, "spacing": spacing.tolist(), "origin": (-spacing * cells / 2).tolist()},
        "time": {"duration": duration / C},
        "boundaries": {"all": "cpml"},
        "run": {"backend": "cpu", "precision": "float64", "threads": 1},
    } | keys


def monitor(name, kind, center, size, **keys):
    return {"name": name, "type": kind, "center": center, "size": size, "frequencies": FREQUENCIES} | keys


def read(folder):
    """Every dataset of a run's monitors, by its path below /monitors."""
    values = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset):
            values[name] = item[()]

    with h5py.File(folder / "results.h5") as results:
        results["monitors"].visititems(keep)
    return values


def pulse_at(time):
    lag = time - 5 * PULSE["width"]
    return np.exp(-((lag / PULSE["width"]) ** 2)) * np.cos(2 * np.pi * C * lag + PULSE["phase"])


def spectrum(values, time, frequencies=FREQUENCIES):
    return np.exp(2j * np.pi * np.outer(frequencies, time)) @ values * (time[1] - time[0])


def pulse_spectrum():
    time = np.linspace(0, 10 * PULSE["width"], 1000)
    return spectrum(pulse_at(time), time)
