"""Fields in a conducting box: its modes, their convergence, and their energy."""

import numpy as np
import pytest
from lattice import (
    DIMENSIONS,
    EPS0,
    C,
    coordinates,
    each_maxwell_model,
    electric,
    random_fields,
    relative_error,
    solve,
)

SIDES, HALF_WAVES = np.array([0.9, 0.7, 0.4]), np.array([2, 3, 1])


class Mode:
    """A standing wave whose E has no divergence on the grid."""

    def __init__(self, model, cells):
        cells = cells[: DIMENSIONS[model]]
        self.spacing = SIDES[: len(cells)] / cells
        self.k = (np.pi * HALF_WAVES / SIDES)[: len(cells)]
        self.grid_k = 2 * np.sin(self.k * self.spacing / 2) / self.spacing
        self.config = {"model": model, "grid": {"cells": cells, "spacing": self.spacing.tolist()}}
        polarization = np.cross(np.pad(self.grid_k, (0, 3 - len(cells))), [1, -2, 3])
        self.fields = {}
        for name in electric(model):
            own = "xyz".index(name[1])
            at = coordinates(name, cells, self.spacing)
            factors = [(np.cos if axis == own else np.sin)(k * at[axis]) for axis, k in enumerate(self.k)]
            self.fields[name] = polarization[own] * np.prod(factors, axis=0)

    def at_phase(self, phase):
        return {name: values * np.cos(phase) for name, values in self.fields.items()}


@each_maxwell_model
@pytest.mark.parametrize(("precision", "tolerance"), [("float64", 1e-11), ("float32", 1e-4)])
def test_a_mode_rings_at_the_grids_exact_frequency(fdtd, model, precision, tolerance):
    mode = Mode(model, [19, 13, 7])
    outcome = solve(fdtd, mode.config | {"time": {"steps": 311}}, mode.fields, precision)
    assert outcome.dt == pytest.approx(0.99 / (C * np.linalg.norm(1 / mode.spacing)), rel=1e-12, abs=0)
    phase_a_step = 2 * np.arcsin(C * outcome.dt * np.linalg.norm(mode.grid_k) / 2)
    assert relative_error(outcome.fields, mode.at_phase(311 * phase_a_step)) < tolerance


@each_maxwell_model
def test_a_mode_converges_at_second_order(fdtd, model):
    def error(refinement):
        mode = Mode(model, [refinement * n for n in (18, 16, 8)])
        omega, phase, steps = C * np.linalg.norm(mode.k), 2.25 * np.pi, 30 * refinement
        outcome = solve(fdtd, mode.config | {"time": {"steps": steps, "dt": float(phase / omega / steps)}}, mode.fields)
        return relative_error(outcome.fields, mode.at_phase(phase))

    assert error(1) / error(2) == pytest.approx(4, rel=0.05)


def test_the_energy_is_in_joules(fdtd):
    mode = Mode("maxwell3d", [19, 13, 7])
    config = mode.config | {"time": {"steps": 9, "courant": 0.01}, "monitors": [{"name": "total", "type": "energy"}]}
    energy = solve(fdtd, config, mode.fields).monitors["total"]["energy"]
    amplitude = np.linalg.norm(np.cross(mode.grid_k, [1, -2, 3]))
    assert energy / (EPS0 / 2 * amplitude**2 * SIDES.prod() / 8) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("model", DIMENSIONS)
@pytest.mark.parametrize("walls", [0, 1, 2], ids=["conducting", "magnetic", "periodic"])
@pytest.mark.slow
def test_energy_is_conserved_among_lossless_shapes(fdtd, model, walls):
    n = DIMENSIONS[model]
    cells = [23, 17, 11][:n]
    config = {
        "model": model,
        "grid": {"cells": cells, "spacing": [1, 1.2, 0.9][:n]},
        "time": {"steps": 2000},
        "boundaries": {"all": (["fixed", "free", "periodic"] if n == 1 else ["pec", "pmc", "periodic"])[walls]},
        "materials": {"dense": {"speed": 1e8} if n == 1 else {"epsilon": 5, "mu": 2}},
        "geometry": [{"shape": "box", "min": [-1, 3.3, 2.1][:n], "max": [9.4, 30, 6.2][:n], "material": "dense"}],
        "monitors": [{"name": "total", "type": "energy", "every": 100}],
    }
    if n > 1:
        ball = {"shape": "circle" if n == 2 else "sphere", "radius": 3.4}
        config["geometry"].append(ball | {"center": [12, 9, 5][:n], "material": "dense"})
        config["geometry"].append(ball | {"center": [17, 15, 3][:n], "material": "pec"})
    energy = solve(fdtd, config, random_fields(model, cells)).monitors["total"]["energy"]
    assert len(energy) == 21
    assert np.ptp(energy) < 1e-11 * energy[0]
