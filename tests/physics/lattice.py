"""The Yee lattice as the tests see it. Arrays here have their axes in the order x, y, z."""

import h5py
import numpy as np
import pytest

C = 299792458.0
MU0 = 1.25663706212e-6
EPS0 = 1 / (MU0 * C**2)
Z0 = MU0 * C

COMPONENTS = {
    "wave1d": ["u"],
    "tmz": ["Ez", "Hx", "Hy"],
    "tez": ["Ex", "Ey", "Hz"],
    "maxwell3d": ["Ex", "Ey", "Ez", "Hx", "Hy", "Hz"],
}
DIMENSIONS = {"wave1d": 1, "tmz": 2, "tez": 2, "maxwell3d": 3}
each_maxwell_model = pytest.mark.parametrize("model", ["tmz", "tez", "maxwell3d"])


def electric(model):
    return [name for name in COMPONENTS[model] if name[0] != "H"]


def is_staggered(component, axis):
    return component != "u" and (component[1] == "xyz"[axis]) == (component[0] == "E")


def coordinates(component, cells, spacing):
    """One array an axis, each in the shape of the component's samples."""
    axes = [np.arange(n) + 0.5 if is_staggered(component, a) else np.arange(n + 1) for a, n in enumerate(cells)]
    return np.meshgrid(*(axis * step for axis, step in zip(axes, spacing)), indexing="ij")


def random_fields(model, cells, seed=1):
    generator = np.random.default_rng(seed)
    shapes = {name: coordinates(name, cells, [1] * len(cells))[0].shape for name in electric(model)}
    return {name: generator.uniform(-1, 1, shape) for name, shape in shapes.items()}


def save_fields(path, fields):
    """Returns the `initial` entries that read them."""
    with h5py.File(path, "w") as file:
        for name, values in fields.items():
            file[name] = values.T
    return [{"component": name, "file": path.name, "dataset": f"/{name}"} for name in fields]


class Outcome:
    """The last snapshot and the monitors of a run."""

    def __init__(self, folder):
        with h5py.File(folder / "results.h5") as file:
            self.dt = float(file.attrs["dt"])
            self.steps = int(file.attrs["steps"])
            self.fields = {name: file["snapshots"][name][-1].T for name in COMPONENTS[file.attrs["model"]]}
            self.monitors = {
                name: {key: dataset[()] for key, dataset in group.items()}
                for name, group in file.get("monitors", {}).items()
            }


def solve(fdtd, config, initial=None, precision="float64"):
    config = config | {"output": {"snapshots": {"every": 10**9, "formats": ["hdf5"]}}}
    if initial:
        config["initial"] = save_fields(fdtd.folder / "initial.h5", initial)
    return Outcome(fdtd.run(config, "--precision", precision, "--threads", 1))


def relative_error(computed, expected):
    """Over the largest expected value. Given two dicts of fields, the worst, with H counted as Z0 H."""
    if isinstance(expected, dict):
        computed, expected = (
            np.concatenate([(Z0 if name[0] == "H" else 1) * fields[name].ravel() for name in expected])
            for fields in (computed, expected)
        )
    assert np.shape(computed) == np.shape(expected)
    return np.abs(computed - expected).max() / np.abs(expected).max()
