"""Shapes that come from files give the fields of the same shapes typed in."""

import struct

import h5py
import numpy as np
import pytest
from lattice import random_fields, relative_error, solve

LOW, HIGH, CELLS = np.array([0.3, 0.25, 0.2]), np.array([0.7, 0.6, 0.53]), [10, 9, 8]
QUADS = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def box_triangles(low=LOW, high=HIGH):
    corners = np.array([np.where([i & 1, i & 2, i & 4], high, low) for i in range(8)])
    return corners[[triangle for a, b, c, d in QUADS for triangle in ((a, b, c), (a, c, d))]]


def ascii_stl(triangles):
    vertices = ("".join("vertex {} {} {}\n".format(*corner) for corner in triangle) for triangle in triangles)
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{three}endloop\nendfacet\n" for three in vertices)
    return f"solid part\n{facets}endsolid part\n".encode()


def binary_stl(triangles, title=b"solid, as some exporters start a binary file"):
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *triangle.ravel(), 0) for triangle in triangles)
    return title.ljust(80) + struct.pack("<I", len(triangles)) + facets


def scene(*geometry):
    grid, materials = {"cells": CELLS, "spacing": 0.1}, {"glass": {"epsilon": 4}}
    return {
        "model": "maxwell3d",
        "grid": grid,
        "time": {"steps": 20},
        "materials": materials,
        "geometry": list(geometry),
    }


def box(material, low=LOW, high=HIGH):
    return {"shape": "box", "min": low.tolist(), "max": high.tolist(), "material": material}


def part(fdtd, contents, material="glass"):
    (fdtd.folder / "part.stl").write_bytes(contents)
    return {"shape": "mesh", "file": "part.stl", "material": material}


def mismatch(fdtd, shapes, other_shapes):
    initial = random_fields("maxwell3d", CELLS)
    return relative_error(*(solve(fdtd, scene(*geometry), initial).fields for geometry in (shapes, other_shapes)))


@pytest.mark.parametrize("material", ["glass", "pec"])
@pytest.mark.parametrize("encode", [ascii_stl, binary_stl, lambda t: ascii_stl(t).replace(b"\n", b"\r\n").upper()])
def test_an_stl_box_is_a_box(fdtd, encode, material):
    assert mismatch(fdtd, [part(fdtd, encode(box_triangles()), material)], [box(material)]) < 1e-12


def test_an_stl_file_is_scaled_and_then_moved(fdtd):
    drawn = part(fdtd, binary_stl(box_triangles(np.zeros(3), 1000 * (HIGH - LOW))))
    assert mismatch(fdtd, [drawn | {"scale": 1e-3, "translate": LOW.tolist()}], [box("glass")]) < 1e-12


def test_a_surface_inside_another_is_a_hollow(fdtd):
    hollow = LOW + 0.125, HIGH - 0.125
    shell = part(fdtd, ascii_stl([*box_triangles(), *box_triangles(*hollow)[:, ::-1]]))
    assert mismatch(fdtd, [shell], [box("glass"), box("vacuum", *hollow)]) < 1e-12


def test_a_gap_of_one_rounding_error_is_closed(fdtd):
    triangles = box_triangles()
    triangles[0, 0] += 4e-8
    assert mismatch(fdtd, [part(fdtd, binary_stl(triangles))], [box("glass")]) < 1e-5


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (ascii_stl(box_triangles()[1:]), "not closed"),
        (binary_stl(box_triangles()[:-2]), "not closed"),
        (binary_stl(box_triangles())[:-30], "cut short"),
        (binary_stl(box_triangles() * [1, np.nan, 1]), "not a finite number"),
        (ascii_stl(box_triangles())[:300], "damaged"),
        (ascii_stl([]), "no triangles"),
        (b"v 0 0 0\nv 1 0 0\n", "not in STL format"),
        (b"", "not in STL format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_bad_stl_file_is_refused_with_the_cause(fdtd, contents, cause):
    message = fdtd("check", fdtd.write(scene(part(fdtd, contents))), status=2).stderr
    assert cause in message
    assert "part.stl" in message


def test_a_permittivity_map_is_its_pixels(fdtd):
    epsilon = np.ones((4, 2, 3))
    epsilon[1:3, 0, 2] = 4
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file["epsilon"] = epsilon.T
    pixels = {"shape": "map", "file": "map.h5", "dataset": "/epsilon", "min": LOW.tolist(), "max": HIGH.tolist()}
    pixel = (HIGH - LOW) / epsilon.shape
    assert mismatch(fdtd, [pixels], [box("glass", LOW + pixel * [1, 0, 2], LOW + pixel * [3, 1, 3])]) < 1e-12
