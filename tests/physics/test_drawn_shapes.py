"""Shapes that are turned, moved, repeated and grouped, as a config draws them."""

import h5py
import numpy as np
import outputs
import pytest
import yaml
from scipy.constants import c as C

GLASS = {"glass": {"epsilon": 3}, "clay": {"epsilon": 6, "conductivity": 1e-3}}


def scene(geometry, dimensions=3, cells=16, **more):
    return {
        "model": "maxwell3d" if dimensions == 3 else "tmz",
        "grid": {"cells": cells, "spacing": 1, "origin": -cells / 2},
        "time": {"steps": 2},
        "materials": GLASS,
        "geometry": geometry,
        "initial": [{"component": "Ez", "shape": "gaussian", "center": 0, "width": 8}],
    } | more


def preview(fdtd, config, name="epsilon"):
    done = fdtd("check", fdtd.write(config), "--preview", "preview.h5")
    with h5py.File(fdtd.folder / "preview.h5") as file:
        return file["materials"][name][:], done.stdout + done.stderr


def glass(shape, **keys):
    return {"shape": shape, "material": "glass"} | keys


TRIANGLE = [[-3, -2], [4, -2], [-3, 3]]
SAME = {
    "quarter turn": (
        glass("box", center=[1, 0, 0], size=[6.5, 2.2, 3], rotate={"axis": [0, 0, 1], "angle": "90 deg", "center": 0}),
        glass("box", center=[0, 1, 0], size=[2.2, 6.5, 3]),
    ),
    "turn, then move": (
        glass("cylinder", center=0, radius=2, height=50**0.5, axis="x", rotate="45 deg", translate=[1, 0, 0]),
        glass("cylinder", **{"from": [-1.5, -2.5, 0], "to": [3.5, 2.5, 0]}, radius=2),
    ),
    "cone": (
        glass("cone", center=0, radius=[4, 1], height=6, axis="y"),
        glass("cylinder", **{"from": [0, 3, 0], "to": [0, -3, 0]}, radius=[1, 4]),
    ),
    "polygon along y": (
        glass("polygon", vertices=TRIANGLE, axis="y", y=[-1, 2.5], sidewall="10 deg"),
        glass("polygon", vertices=TRIANGLE, z=[-2.5, 1], sidewall="-10 deg")
        | {"rotate": {"axis": "x", "angle": "90 deg", "center": 0}},
    ),
    "nested groups": (
        {
            "shape": "group",
            "rotate": "90 deg",
            "shapes": [
                {
                    "shape": "group",
                    "repeat": {"count": 2, "step": [6, 0, 0]},
                    "shapes": [glass("ellipsoid", center=[-3, 1, 0], radii=[2.5, 1.5, 2])],
                }
            ],
        },
        glass("ellipsoid", center=[0, -2, 0], radii=[1.5, 2.5, 2], repeat={"count": [2], "step": [[0, 6, 0]]}),
    ),
    "infinite and slanted": (
        glass("box", center=[1, 0, 0], size=[".inf", 3, ".inf"], rotate="20 deg"),
        glass("box", center=[1, 0, 0], size=[90, 3, 90], rotate="20 deg"),
    ),
}


@pytest.mark.parametrize("case", SAME)
def test_two_ways_to_draw_one_shape(fdtd, case):
    (first, said), (second, _) = (preview(fdtd, scene([shape])) for shape in SAME[case])
    assert first.max() == 3
    assert "warning:" not in said
    np.testing.assert_allclose(first, second, atol=0.02)


def test_copies_wrap_and_the_resolved_config_repeats_them(fdtd):
    lattice = {"count": [2, 2], "step": [[8, 0], [0, 8]]}
    rods = glass("ellipse", center=[-7, -8], radii=[3, 1.5], rotate="30 deg", repeat=lattice, wrap=True)
    config = scene([rods], 2, boundaries={"all": "periodic"})
    epsilon = preview(fdtd, config)[0][:-1, :-1]
    assert (epsilon - 1).sum() / 2 == pytest.approx(4 * np.pi * 4.5, rel=1e-3)
    np.testing.assert_allclose(epsilon, np.roll(epsilon, (8, 8), (0, 1)), atol=1e-6)
    first = fdtd.run(config)
    outputs.assert_same_results(fdtd.run(outputs.attributes(first)["config"]), first)


@pytest.mark.parametrize("angle", [0, 90, 25])
def test_a_map_of_materials_shows_what_is_below_its_gaps(fdtd, angle):
    with h5py.File(fdtd.folder / "soil.h5", "w") as file:
        file["index"] = np.array([[0, 1, -1], [1, -1, -1]], dtype=np.int8)
    soil = {"shape": "map", "file": "soil.h5", "dataset": "/index", "center": [0.3, 0], "size": [9, 6]}
    soil |= {"materials": ["vacuum", "clay"], "rotate": f"{angle} deg"}
    epsilon, _ = preview(fdtd, scene([soil], 2, background="glass"))
    assert (epsilon - 3).sum() == pytest.approx(9 * (1 - 3) + 18 * (6 - 3), rel=2e-3)


def test_a_flat_polygon_of_pec_is_a_sheet_on_any_axis(fdtd):
    sheet = {"shape": "polygon", "vertices": TRIANGLE, "material": "pec", "z": [2, 2]}
    flat, _ = preview(fdtd, scene([sheet]), "pec")
    upright, said = preview(fdtd, scene([sheet | {"axis": "x"}]), "pec")
    assert flat.sum() > 15
    assert "warning:" not in said
    np.testing.assert_array_equal(upright, flat.transpose(1, 2, 0))


def test_the_automatic_mesh_puts_nodes_on_their_flat_faces(fdtd):
    sheet = {"shape": "polygon", "vertices": [[-3.3, -2.1], [4, -2.1], [-3.3, 3]], "axis": "y", "y": [0.7, 0.7]}
    cone = {"shape": "cone", "from": [2, -6.2, 0], "to": [2, -2.4, 0], "radius": [2, 1]}
    config = scene([shape | {"material": "pec"} for shape in (sheet, cone)])
    config["grid"] = {"min": -8, "max": 8, "cells_per_wavelength": 16, "wavelength": 16}
    results = outputs.datasets(fdtd.run(config))
    for axis, face in (("x", -3.3), ("z", -2.1), ("y", 0.7), ("y", -6.2), ("y", -2.4)):
        assert np.abs(results[f"grid/{axis}"] - face).min() < 1e-9


def test_a_slanted_sheet_stays_closed_and_is_warned_of(fdtd):
    screen = {"shape": "box", "center": 0, "size": [0, ".inf"], "rotate": "25 deg", "material": "pec"}
    config = scene([{"shape": "group", "shapes": [screen]}], 2, 24, time={"steps": 80}, initial=[])
    pulse = {"type": "gaussian", "band": [1e7, 2e7], "delay": 1e-7}
    config["sources"] = [{"type": "current", "component": "Ez", "center": [-6, 0], "waveform": pulse}]
    config["monitors"] = [{"name": str(x), "type": "probe", "center": [x, 1]} for x in (-5, 5)]
    assert "geometry.0.shapes.0" in fdtd("run", fdtd.write(config), "--out", "out").stderr
    traces = outputs.datasets(fdtd.folder / "out")
    assert np.abs(traces["monitors/-5/Ez"]).max() > 0
    assert not traces["monitors/5/Ez"].any()


def test_a_turned_ellipse_resonates_as_a_polygon_on_its_outline(fdtd):
    def frequency(shape):
        config = scene([shape], 2, time={"duration": 500 / C})
        config["monitors"] = [{"name": "m", "type": "resonances", "center": [2, 0], "band": ["20 m", "60 m"]}]
        return outputs.datasets(fdtd.run(config, "--precision", "float64"))["monitors/m/frequency"][0]

    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    outline = 2 + 1j + (5 * np.cos(angles) + 2.7j * np.sin(angles)) * np.exp(1j * np.radians(25))
    polygon = frequency(glass("polygon", vertices=np.column_stack([outline.real, outline.imag]).tolist()))
    ellipse = glass("ellipse", center=[2, 1], radii=[5, 2.7])
    assert frequency(ellipse | {"rotate": "25 deg"}) == pytest.approx(polygon, rel=2e-5)
    assert frequency(ellipse | {"rotate": "-25 deg"}) != pytest.approx(polygon, rel=1e-3)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{shape: cone, center: 0, height: 2, radius: 1, material: pec}", "needs two values"),
        ("{shape: cylinder, from: 0, to: 0, radius: 1, material: pec}", "one point"),
        (
            "{shape: sphere, center: 0, radius: 1, repeat: {count: [2, 2], step: [1, 0, 0]}, material: pec}",
            "each count",
        ),
        ("{shape: sphere, center: 0, radius: 1, repeat: {count: 1e6, step: [1, 0, 0]}, material: pec}", "limit"),
        ("{shape: polygon, vertices: [[0, 0], [1, 0], [0, 1]], z: [0, 1], sidewall: 5, material: pec}", "radians"),
        ("{shape: group, shapes: [{shape: sphere, center: 0, radius: -1, material: pec}]}", "shapes.0.radius"),
    ],
)
def test_bad_shapes_are_refused(fdtd, entry, message):
    assert message in fdtd("check", fdtd.write(scene([yaml.safe_load(entry)])), status=2).stderr
