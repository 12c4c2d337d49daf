"""Real metals on an ordinary grid get no warning, unless a result is the worse for them."""

import numpy as np
import outputs
from warned import check_warnings

C, MU0 = 299792458, 4e-7 * np.pi
SIDE = 0.03


def cavity(material, **keys):
    """A square of air in a metal, which rings at 7 GHz."""
    pulse = {"type": "gaussian", "frequency": 7e9, "width": 2e-10}
    return {
        "model": "tmz",
        "grid": {"cells": 36, "spacing": 1e-3, "origin": -3e-3},
        "time": {"steps": 4000},
        "materials": {"metal": material},
        "background": "metal",
        "geometry": [{"shape": "box", "min": [0, 0], "max": [SIDE, SIDE], "material": "vacuum"}],
        "sources": [{"type": "current", "component": "Ez", "center": [0.012, 0.014], "waveform": pulse}],
    } | keys


def test_only_a_conductor_that_absorbs_needs_cells_in_its_skin(fdtd):
    assert check_warnings(fdtd, cavity({"conductivity": 5.8e7})) == []
    (warning,) = check_warnings(fdtd, cavity({"conductivity": 100}))
    assert "cells per wavelength in metal" in warning


def test_a_q_that_a_good_conductor_limits_is_warned_of(fdtd):
    ring = {"name": "ring", "type": "resonances", "center": [0.016, 0.013], "band": [6e9, 8e9]}
    config = cavity({"conductivity": 1e6}, monitors=[ring], run={"precision": "float64"})
    (warning,) = check_warnings(fdtd, config)
    assert "skin depth of metal" in warning and "too high" in warning
    skin_depth = 1 / np.sqrt(np.pi * C / (np.sqrt(2) * SIDE) * MU0 * 1e6)
    assert outputs.datasets(fdtd.run(config))["monitors/ring/q"][0] > 2 * SIDE / (2 * skin_depth)


def test_poles_are_warned_of_only_if_they_slow_the_run_noticeably(fdtd):
    def drude(frequency):
        return cavity({"poles": [{"type": "drude", "frequency": frequency, "damping": 1e8}]})

    assert check_warnings(fdtd, drude(2e10)) == []
    assert "which metal sets" in fdtd("check", fdtd.write(drude(2e10))).stdout
    (warning,) = check_warnings(fdtd, drude(8e10))
    assert "lower the stability limit" in warning


def test_a_thin_shell_is_warned_of_where_it_leaks(fdtd):
    def circle(radius, material):
        return {"shape": "circle", "center": [0.013, 0.014], "radius": radius, "material": material}

    def box(reach, material):
        return {"shape": "box", "center": [0.013, 0.014], "size": [2 * reach] * 2, "material": material}

    for form, outer, inner, smoothing, leaks in [
        (circle, 9.3e-3, 9.1e-3, False, True),
        (circle, 9.3e-3, 9.1e-3, True, False),
        (circle, 9.3e-3, 8.1e-3, False, False),
        (box, 9.3e-3, 9e-3, False, True),
        (box, 9e-3, 8.8e-3, False, False),
    ]:
        config = cavity(
            {"conductivity": 5.8e7},
            background="vacuum",
            geometry=[form(outer, "metal"), form(inner, "vacuum")],
            smoothing=smoothing,
            time={"steps": 600},
            monitors=[
                {"name": name, "type": "probe", "center": [x, 0.014]} for name, x in [("in", 0.015), ("out", 0.026)]
            ],
        )
        warnings = check_warnings(fdtd, config)
        assert len(warnings) == leaks
        assert all("geometry.0" in line and "turn smoothing on" in line for line in warnings)
        found = outputs.datasets(fdtd.run(config))
        assert (abs(found["monitors/out/Ez"]).max() > 0.01 * abs(found["monitors/in/Ez"]).max()) == leaks
