"""Sources and monitors whose surroundings are not what they assume are warned of, and no others."""

import numpy as np
import pytest
from warned import check_warnings

INF = float("inf")
PULSE = {"type": "gaussian", "frequency": 5e9, "width": 3e-10}


def scene(**keys):
    return {
        "model": "tmz",
        "grid": {"cells": 100, "spacing": 1e-3, "origin": -0.05},
        "time": {"steps": 2000},
        "boundaries": {"all": "cpml"},
        "materials": {"glass": {"epsilon": 4}, "air": {"epsilon": 1}},
    } | keys


def box(low, high, material="glass"):
    return {"shape": "box", "min": low, "max": high, "material": material}


def disc(center, radius, material="glass"):
    return {"shape": "circle", "center": center, "radius": radius, "material": material}


def wave(low, high, direction=(1, 0)):
    return {"type": "plane_wave", "min": low, "max": high, "direction": list(direction), "waveform": PULSE}


def assert_warns(fdtd, config, *words):
    """Of one thing, in these words; or of nothing, if there are none."""
    warnings = check_warnings(fdtd, config)
    assert len(warnings) == (1 if words else 0), warnings
    assert all(word in warnings[0] for word in words), warnings


STRIP = {"x": "cpml", "y": "periodic"}
LINE_CURRENT = {"type": "current", "component": "Ez", "center": [0, 0], "waveform": PULSE}


def test_a_periodic_seam_is_no_layer(fdtd):
    across = {"center": [0, 0.05], "size": [0.004, 0.01]}
    monitors = [{"name": "map", "type": "dft", "frequencies": [5e9]} | across]
    assert_warns(fdtd, scene(boundaries=STRIP, sources=[LINE_CURRENT | across], monitors=monitors))


@pytest.mark.parametrize(("wall", "name"), [("cpml", "the CPML at x_max"), ("absorber", "the absorber at x_max")])
def test_a_layer_is_called_by_its_name(fdtd, wall, name):
    assert_warns(fdtd, scene(boundaries={"all": wall}, sources=[LINE_CURRENT | {"center": [0.045, 0]}]), name)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (wave([-0.02, -INF], [INF, INF]), ()),
        (wave([-INF, -INF], [0.02, INF], (-1, 0)), ()),
        (wave([-0.02, -INF], [0.045, INF]), ("CPML at x_max",)),
        (wave([-0.045, -INF], [INF, INF]), ("CPML at x_min",)),
        (wave([-0.02, -0.02], [INF, 0.02]), ("sides", "CPML at x_max")),
    ],
)
def test_only_an_open_far_end_of_a_plane_wave_may_enter_the_layer(fdtd, source, words):
    assert_warns(fdtd, scene(boundaries=STRIP, sources=[source]), *words)


@pytest.mark.parametrize(
    ("shape", "end", "words"),
    [
        (box([0.025, -INF], [INF, INF]), 0.02, ("geometry.1", "never meets")),
        (box([0.02, -INF], [INF, INF]), 0.02, ("geometry.1", "never meets")),
        (disc([-0.03, 0], 0.004, "pec"), INF, ("geometry.1", "never meets")),
        (box([0.025, -INF], [INF, INF]), INF, ()),
        (disc([0.03, 0], 0.004, "air"), 0.02, ()),
    ],
)
def test_a_shape_that_the_plane_wave_never_meets_is_named(fdtd, shape, end, words):
    geometry = [disc([0, 0], 0.005), shape]
    assert_warns(fdtd, scene(boundaries=STRIP, geometry=geometry, sources=[wave([-0.02, -INF], [end, INF])]), *words)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"boundaries": {"all": "cpml", "y_min": "pec"}}, ("monitors.0", "PEC wall at y_min")),
        ({"boundaries": {"all": "cpml", "x_max": "pmc"}}, ("PMC wall at x_max",)),
        ({"boundaries": STRIP}, ("periodic wall at y_min",)),
        ({"geometry": [disc([0, 0], 0.005), box([-INF, -INF], [INF, -0.03])]}, ("geometry.1", "glass")),
        ({"geometry": [disc([0.03, 0.03], 0.004, "pec")]}, ("geometry.0",)),
        ({"geometry": [disc([0, 0], 0.035)]}, ("geometry.0",)),
        ({"geometry": [disc([0, 0], 0.01), disc([0.03, 0], 0.004, "air")]}, ()),
        ({"geometry": [box([-INF, -INF], [INF, INF]), disc([0, 0], 0.01, "vacuum")]}, ()),
        ({"geometry": [disc([0, -0.01], 0.015), box([-INF, -INF], [INF, -0.01], "vacuum")]}, ()),
    ],
)
def test_what_a_far_field_leaves_out_is_named(fdtd, keys, words):
    far = {"name": "far", "type": "far_field", "center": [0, 0], "size": 0.04, "frequencies": [5e9], "angles": [0]}
    assert_warns(fdtd, scene(sources=[LINE_CURRENT], monitors=[far], **keys), *words)


def guide(*corners, turned=False):
    """Through the points (x, y, half width)."""
    sides = [[x, y - half] for x, y, half in corners] + [[x, y + half] for x, y, half in corners[::-1]]
    return {"shape": "polygon", "material": "glass", "vertices": [side[::-1] if turned else side for side in sides]}


def straight(degrees, **keys):
    rise = float(0.06 * np.tan(np.radians(degrees)))
    return guide((-0.06, -rise, 0.006), (0.06, rise, 0.006), **keys)


@pytest.mark.parametrize(
    ("geometry", "turned", "degrees"),
    [
        ([straight(20)], False, 20),
        ([straight(-5, turned=True)], True, 5),
        ([straight(0)], False, None),
        ([guide((-0.06, 0, 0.006), (0, 0, 0.006), (0.06, 0.03, 0.006))], False, None),
        ([guide((-0.06, 0, 0.003), (0.06, 0, 0.012))], False, None),
        ([straight(0), disc([0.004, 0.015], 0.007)], False, None),
        ([disc([0, -0.03], 0.036), disc([0, -0.03], 0.024, "vacuum")], False, None),
    ],
    ids=["tilted", "tilted along y", "straight", "before a bend", "a taper", "beside a disc", "on a ring"],
)
def test_a_port_across_a_tilted_guide_is_warned_of(fdtd, geometry, turned, degrees):
    line = {"type": "mode", "center": [0, 0], "size": [0.05, 0] if turned else [0, 0.05]}
    monitor = line | {"name": "port", "frequencies": [5e9]}
    warnings = check_warnings(fdtd, scene(geometry=geometry, sources=[line | {"waveform": PULSE}], monitors=[monitor]))
    assert len(warnings) == (2 if degrees else 0), warnings
    for key, warning in zip(["monitors.0", "sources.0"], warnings):
        assert key in warning and "not normal" in warning and f"{degrees} degrees" in warning
