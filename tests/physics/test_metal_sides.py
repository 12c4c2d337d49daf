"""No share of a source or a probe crosses metal."""

import numpy as np
import pytest
from lattice import COMPONENTS, DIMENSIONS, each_maxwell_model, relative_error, solve

MM = 1e-3
PULSE = {"type": "ricker", "frequency": 30e9}


def box(low, high, material="pec"):
    return {"shape": "box", "min": [x * MM for x in low], "max": [x * MM for x in high], "material": material}


def can(low, high, material="pec", thickness=0):
    """Its walls lie outside the box from `low` to `high`."""
    walls = []
    for axis in range(len(low)):
        for start in (low[axis] - thickness, high[axis]):
            a, b = [x - thickness for x in low], [x + thickness for x in high]
            a[axis], b[axis] = start, start + thickness
            walls.append(box(a, b, material))
    return walls


def current(component, low, high=None):
    corners = {"min": [x * MM for x in low], "max": [x * MM for x in high or low]}
    return {"type": "current", "component": component, "waveform": PULSE} | corners


def probe(name, at, components):
    return {"name": name, "type": "probe", "center": [x * MM for x in at], "components": components}


def scene(model, geometry, sources, monitors=(), cells=10, origin=0):
    return {
        "model": model,
        "grid": {"cells": cells, "spacing": MM, "origin": origin * MM},
        "time": {"steps": 60},
        "materials": {"copper": {"conductivity": 5.8e7}},
        "geometry": geometry,
        "sources": sources,
        "monitors": list(monitors),
    }


def traces(outcome, model):
    return {(name, c): monitor[c] for name, monitor in outcome.monitors.items() for c in COMPONENTS[model]}


def largest(outcome, name, model):
    return max(np.abs(outcome.monitors[name][c]).max() * (377 if c[0] == "H" else 1) for c in COMPONENTS[model])


@each_maxwell_model
@pytest.mark.parametrize("thickness", [0, 2])
def test_a_can_acts_on_sources_and_probes_as_conducting_walls_do(fdtd, model, thickness):
    n, names = DIMENSIONS[model], COMPONENTS[model]
    regions = [
        ([3.2, 3.3, 6.9], None),  # a point in a corner
        ([4.4, 6.8, 5], None),
        ([3, 4.2, 3.1], [7, 4.2, 3.1]),  # lines from wall to wall
        ([6.7, 3, 5], [6.7, 7, 5]),
        ([3, 3, 6.6], [5.2, 7, 6.6]),
        ([3, 3.2, 3], [7, 7, 4.3]),
    ]
    sources = [
        current(c, low[:n], high and high[:n])
        | {"amplitude": (377 if c[0] == "H" else 1) * MM ** (n - np.count_nonzero(np.subtract(high or low, low)[:n]))}
        for c in names
        for low, high in regions
    ]
    sources = [source | {"amplitude": float(source["amplitude"])} for source in sources]
    inside = [probe(f"p{k}", at[:n], names) for k, at in enumerate([[3.1, 6.8, 3.3], [5.2, 3.4, 6.7], [6.9, 5, 5.5]])]
    beside = [probe("out", [2.8 - thickness, 5.2, 3.2][:n], names)]
    canned = solve(fdtd, scene(model, can([3] * n, [7] * n, thickness=thickness), sources, inside + beside))
    walled = solve(fdtd, scene(model, [], sources, inside, cells=4, origin=3))
    assert largest(canned, "out", model) == 0
    for key, expected in traces(walled, model).items():
        assert relative_error(traces(canned, model)[key], expected) < 1e-10, key


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(
    ("material", "thickness", "low", "high"),
    [("pec", 0, 4, 6), ("pec", 2, 4, 6), ("pec", 2, 4.3, 5.7), ("pec", 2, 3.7, 6.4), ("pec", 2, 3.5, 6.5)]
    + [("copper", 0.035, 4, 6)],
)
def test_a_feed_from_plate_to_plate_carries_its_whole_current(fdtd, axis, material, thickness, low, high):
    def turned(across, along):
        return [along if a == axis else across for a in range(3)]

    name = "E" + "xyz"[axis]
    plates = [
        box(turned(2, low - thickness), turned(8, low), material),
        box(turned(2, high), turned(8, high + thickness), material),
    ]
    config = scene("maxwell3d", plates, [current(name, turned(5, low), turned(5, high))])
    config["sources"][0]["waveform"] = {"type": "sine", "frequency": 1e9, "phase": np.pi / 2, "ramp": 0}
    config["time"] = {"steps": 1}
    outcome = solve(fdtd, config)
    along_feed = outcome.fields[name][tuple(turned(5, slice(None)))]
    amperes = -along_feed * 8.8541878128e-12 * MM**2 / outcome.dt
    assert amperes == pytest.approx([0, 0, 0, 0, 1, 1, 0, 0, 0, 0], abs=1e-4)


@each_maxwell_model
@pytest.mark.parametrize(("low", "high"), [(3.3, 6.7), (2.6, 7.4), (2.5, 6.5)])
def test_sheets_off_the_nodes_take_along_what_lies_beside_them(fdtd, model, low, high):
    n, names = DIMENSIONS[model], COMPONENTS[model]
    sources = [current(c, [low, 5.2, 4.9][:n], [high, 5.2, 4.9][:n]) for c in names]
    sources += [current(c, [4.8, high - 0.1, 5.1][:n]) for c in names]
    spots = {"in": [5, 5, 5], "below": [low - 0.1, 5.2, 4.9], "above": [4.8, high + 0.1, 5.1]}
    monitors = [probe(name, at[:n], names) for name, at in spots.items()]
    outcome = solve(fdtd, scene(model, can([low] * n, [high] * n), sources, monitors))
    assert largest(outcome, "in", model) > 0
    assert largest(outcome, "below", model) == largest(outcome, "above", model) == 0


@pytest.mark.parametrize("model", ["tez", "maxwell3d"])
def test_a_dft_plane_beside_a_sheet_reads_its_own_side(fdtd, model):
    n, names = DIMENSIONS[model], COMPONENTS[model]

    def plane(name, y):
        corners = {"min": [3.2 * MM, y * MM, 3.2 * MM][:n], "max": [6.8 * MM, y * MM, 6.8 * MM][:n]}
        return {"name": name, "type": "dft", "components": names, "frequencies": [20e9, 30e9]} | corners

    sources = [current(c, [4.3, 5.4, 5.2][:n]) for c in names]
    canned = solve(fdtd, scene(model, can([3] * n, [7] * n), sources, [plane("in", 6.8), plane("out", 7.2)]))
    walled = solve(fdtd, scene(model, [], sources, [plane("in", 6.8)], cells=4, origin=3))
    assert largest(canned, "out", model) == 0
    for c in names:
        assert relative_error(canned.monitors["in"][c], walled.monitors["in"][c]) < 1e-10, c


def test_a_feed_between_the_ends_of_wires_keeps_its_moment(fdtd):
    wires = [box([5, 5, 1], [5, 5, 4]), box([5, 5, 5], [5, 5, 8])]
    line, point = (
        solve(fdtd, scene("maxwell3d", wires, [source]))
        for source in (current("Ez", [5, 5, 4], [5, 5, 5]), current("Ez", [5, 5, 4.5]) | {"amplitude": MM})
    )
    assert relative_error(line.fields, point.fields) < 1e-12


@pytest.mark.parametrize("model", ["tmz", "maxwell3d"])
def test_a_slanted_wall_that_cuts_cells_in_two_lets_nothing_through(fdtd, model):
    n, names = DIMENSIONS[model], COMPONENTS[model]
    wall = {"shape": "polygon", "material": "pec"} | ({"z": [-1, 1]} if n == 3 else {})
    wall["vertices"] = [[x * MM, y * MM] for x, y in [(-1, 10.9), (10.9, -1), (11.1, -1), (-1, 11.1)]]
    if n == 3:  # with the edges on both sides of the diagonal's nodes, it is closed for every polarization
        wall["vertices"] = [[x * MM, y * MM] for x, y in [(-1, 10.9), (10.9, -1), (11.6, -1), (-1, 11.6)]]
    sources = [current(c, [4.3, 5.4, 5.2][:n]) for c in names]
    monitors = [probe("near", [3.3, 6.4, 4.6][:n], names), probe("far", [4.8, 5.9, 5.2][:n], names)]
    outcome = solve(fdtd, scene(model, [wall], sources, monitors))
    assert largest(outcome, "near", model) > 0
    assert largest(outcome, "far", model) == 0


def test_a_sheet_on_a_periodic_seam_parts_its_sides(fdtd):
    sheets = [box([x, -1], [x, 11]) for x in (0, 5)]
    names = COMPONENTS["tez"]
    monitors = [probe("near", [0.2, 4], names), probe("far", [9.8, 4], names)]
    config = scene("tez", sheets, [current(c, [0.1, 5.2]) for c in names], monitors)
    outcome = solve(fdtd, config | {"boundaries": {"x": "periodic"}})
    assert largest(outcome, "near", "tez") > 0
    assert largest(outcome, "far", "tez") == 0
