"""wave1d against d'Alembert's solution."""

import numpy as np
import pytest
from lattice import solve

SPEED, START, WIDTH = 340.0, 0.4, 0.06


def pulse(x):
    return np.exp(-(((x - START) / WIDTH) ** 2))


def dalembert(x, distance, ends):
    """On [0, 1], with the ends replaced by images of the pulse."""

    def extended(x):
        shifts = np.arange(-4, 5)[:, None]
        if ends == "absorbing":
            return pulse(x)
        if ends == "periodic":
            return pulse(x + shifts).sum(axis=0)
        return (pulse(x + 2 * shifts) + {"fixed": -1, "free": 1}[ends] * pulse(2 * shifts - x)).sum(axis=0)

    return (extended(x - distance) + extended(x + distance)) / 2


def error(fdtd, cells, steps, courant, ends, precision="float64"):
    config = {
        "model": "wave1d",
        "grid": {"cells": cells, "size": 1},
        "time": {"steps": steps, "courant": courant},
        "boundaries": {"all": ends},
        "materials": {"air": {"speed": SPEED}},
        "background": "air",
        "initial": [{"component": "u", "shape": "gaussian", "center": [START], "width": WIDTH}],
    }
    outcome = solve(fdtd, config, precision=precision)
    exact = dalembert(np.linspace(0, 1, cells + 1), SPEED * steps * outcome.dt, ends)
    return np.abs(outcome.fields["u"] - exact).max()


each_kind_of_end = pytest.mark.parametrize("ends", ["fixed", "free", "periodic", "absorbing"])


@each_kind_of_end
def test_exact_at_the_stability_limit(fdtd, ends):
    assert error(fdtd, 200, 130, 1, ends) < 1e-12


@each_kind_of_end
def test_second_order_below_it(fdtd, ends):
    # By then both halves have met an end, so with absorbing ends the error is their echo.
    coarse, fine = (error(fdtd, cells, cells * 18 // 10, 0.5, ends) for cells in (200, 400))
    assert fine < 5e-3
    assert coarse / fine == pytest.approx(4, rel=0.05)


def test_float32_keeps_its_digits_on_a_long_string(fdtd):
    assert error(fdtd, 20_000, 20_000, 0.99, "fixed", "float32") < 2e-5
