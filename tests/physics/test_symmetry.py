"""Scenes that are the same physics give the same fields."""

import numpy as np
import pytest
from lattice import COMPONENTS, DIMENSIONS, each_maxwell_model, electric, relative_error, solve

MATERIALS = {
    "ferrite": {"epsilon": 4, "mu": 2, "conductivity": 2e-4},
    "gel": {
        "epsilon": 2,
        "poles": [
            {"type": "debye", "delta_epsilon": 2, "tau": 2e-8},
            {"type": "lorentz", "delta_epsilon": 1, "frequency": 2e7, "damping": 3e6},
        ],
    },
}
PULSE = {"type": "ricker", "frequency": 3e7}
CPML = {"type": "cpml", "cells": 4}


def scene(model, cells, geometry, sources, **more):
    grid = {"cells": cells, "spacing": more.pop("spacing", 1), "origin": more.pop("origin", 0)}
    common = {"model": model, "grid": grid, "time": {"steps": 90, "dt": 1.4e-9}, "materials": MATERIALS}
    return common | {"geometry": geometry, "sources": sources} | more


def ball(center, radius, material):
    shape = "circle" if len(center) == 2 else "sphere"
    return {"shape": shape, "center": center, "radius": radius, "material": material}


def current(component, center, amplitude=1):
    return {"type": "current", "component": component, "center": center, "amplitude": amplitude, "waveform": PULSE}


@each_maxwell_model
@pytest.mark.parametrize("wall", ["pec", "pmc"])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_mirror_wall_gives_half_of_the_doubled_scene(fdtd, model, wall, axis):
    n, name = DIMENSIONS[model], electric(model)[0]

    def point(across, along):
        return ([across, along, 5.2] if axis == 0 else [along, across, 5.2])[:n]

    def half(side):
        image_sign = 1 if (wall == "pec") == (name[1] == "xyz"[axis]) else -1
        shapes = [ball(point(0, 4.3), 2.6, "ferrite"), ball(point(3.1 * side, 9.2), 2.9, "gel")]
        return shapes, [current(name, point(2.3 * side, 6.6), 1 if side == 1 else image_sign)]

    (shapes, sources), (image_shapes, image_sources) = half(1), half(-1)
    cells = ([13, 27, 10] if axis == 0 else [27, 13, 10])[:n]
    walls = {"all": CPML, "xy"[axis] + "_min": wall}
    mirrored = solve(fdtd, scene(model, cells, shapes, sources, boundaries=walls)).fields

    cells[axis], origin = 26, [-13 if a == axis else 0 for a in range(n)]
    doubled = scene(model, cells, shapes + image_shapes[1:], sources + image_sources, origin=origin)
    whole = solve(fdtd, doubled | {"boundaries": {"all": CPML}}).fields
    assert relative_error(mirrored, {c: np.split(values, [13], axis)[1] for c, values in whole.items()}) < 1e-10


@each_maxwell_model
def test_a_periodic_grid_gives_one_period_of_the_doubled_scene(fdtd, model):
    n = DIMENSIONS[model]

    def periods(count):
        shapes, sources = [], []
        for x in range(-11, 11 * count + 1, 11):
            shapes.append(ball([x + 0.8, 3.3, 4][:n], 2.6, "gel"))  # through the seam
            shapes.append({"shape": "box", "min": [x, 8.2, 1][:n], "max": [x + 4.4, 11, 6][:n], "material": "ferrite"})
        for x in range(0, 11 * count, 11):
            sources += [current(name, [x + 0.2, 6.6, 4.1][:n]) for name in electric(model)]
        walls = {"x": "periodic", "y": CPML}
        return solve(fdtd, scene(model, [11 * count, 14, 9][:n], shapes, sources, boundaries=walls)).fields

    one, two = periods(1), periods(2)
    assert relative_error(one, {name: values[11:] for name, values in two.items()}) < 1e-10


@pytest.mark.parametrize("model", ["tmz", "tez"])
def test_a_uniform_periodic_3d_grid_gives_the_2d_answer(fdtd, model):
    name, vertices = COMPONENTS[model][0], [[3, 2.2], [14.5, 4], [8, 7.7]]
    wedge = {"shape": "polygon", "vertices": vertices, "material": "gel"}
    shapes = [ball([11.2, 9.4], 3.3, "ferrite"), wedge]
    flat = solve(fdtd, scene(model, [19, 16], shapes, [current(name, [6.3, 9.6])], boundaries={"all": CPML})).fields

    rod = {"shape": "cylinder", "center": [11.2, 9.4, 0], "radius": 3.3, "height": 99, "axis": "z"}
    shapes = [rod | {"material": "ferrite"}, wedge | {"z": [-9, 9]}]
    line = current(name, [6.3, 9.6, 1.5]) | {"size": [0, 0, 3]}
    deep = solve(
        fdtd, scene("maxwell3d", [19, 16, 3], shapes, [line], boundaries={"all": CPML, "z": "periodic"})
    ).fields
    extruded = {c: flat.get(c, np.zeros(values.shape[:2]))[..., None] + 0 * values for c, values in deep.items()}
    assert relative_error(deep, extruded) < 1e-10


@pytest.mark.slow
def test_rotating_the_axes_rotates_the_result(fdtd):
    def turned(turns):
        def axis(letter):
            return "xyz"[("xyz".index(letter) + turns) % 3]

        def vector(*values):
            return np.roll(values, turns).tolist()

        rod = {"shape": "cylinder", "center": vector(9, 8, 4), "radius": 2.7, "height": 6.5, "axis": axis("y")}
        plate = {"shape": "box", "min": vector(3, 2, 6), "max": vector(8, 5, 7), "material": "pec"}
        shapes = [ball(vector(7.3, 6.1, 3.2), 3.4, "ferrite"), rod | {"material": "gel"}, plate]
        sources = [current("E" + axis("x"), vector(5.2, 9.9, 2.4)), current("H" + axis("z"), vector(11, 3.3, 5), 300)]
        walls = {axis("x"): CPML, axis("y"): "periodic", axis("z") + "_min": "pmc"}
        config = scene("maxwell3d", vector(17, 11, 13), shapes, sources, spacing=vector(1, 1.2, 0.8), boundaries=walls)
        fields = solve(fdtd, config).fields
        return {c: fields[c[0] + axis(c[1])].transpose(np.roll([0, 1, 2], -turns)) for c in fields}

    original = turned(0)
    assert relative_error(turned(1), original) < 1e-10
    assert relative_error(turned(2), original) < 1e-10


@each_maxwell_model
def test_a_metal_box_is_as_large_on_each_side(fdtd, model):
    n = DIMENSIONS[model]
    # None of these lengths is a whole number of cells in binary.
    config = {
        "model": model,
        "grid": {"cells": 18, "spacing": 0.1, "origin": -0.9},
        "time": {"steps": 60},
        "materials": MATERIALS,
        "geometry": [
            ball([0] * n, 0.73, "ferrite"),
            {"shape": "box", "center": [0] * n, "size": [0.6] * n, "material": "pec"},
        ],
        "initial": [{"component": electric(model)[0], "shape": "gaussian", "center": [0] * n, "width": 0.5}],
    }
    fields = solve(fdtd, config).fields
    sizes = {name: np.abs(values) for name, values in fields.items()}
    for axis in range(n):
        assert relative_error({name: np.flip(values, axis) for name, values in sizes.items()}, sizes) < 1e-10
    centre_line = fields[electric(model)[0]][(slice(None),) + (9,) * (n - 1)]
    assert np.count_nonzero(centre_line[1:-1] == 0) == (7 if model == "tmz" else 6)
