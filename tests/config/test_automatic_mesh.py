"""The keys of a graded grid, and the mesh that they make."""

import h5py
import numpy as np
import outputs
import pytest

PULSE = {"type": "ricker", "frequency": "5 GHz"}
BOARD = {
    "model": "maxwell3d",
    "grid": {"min": ["-20 mm", "-21 mm", 0], "max": ["20 mm", "21 mm", "16 mm"], "cells_per_wavelength": 20},
    "time": {"steps": 4},
    "boundaries": {"all": "cpml", "z_min": "pec"},
    "materials": {"board": {"epsilon": 4}},
    "geometry": [
        {"shape": "box", "min": [-np.inf, -np.inf, 0], "max": [np.inf, np.inf, "0.8 mm"], "material": "board"},
        {"shape": "box", "center": [0, 0, "0.8 mm"], "size": ["2.54 mm", "20.32 mm", 0], "material": "pec"},
        {"shape": "polygon", "vertices": [[3e-3, 0], [7e-3, 0], [7e-3, 4e-3]], "z": [2e-3, 3e-3], "material": "pec"},
    ],
    "sources": [{"type": "current", "component": "Ez", "center": [0, 0, "0.4 mm"], "waveform": PULSE}],
    "monitors": [{"name": "at", "type": "dft", "center": [0, 0, "5 mm"], "wavelengths": ["20 mm", "40 mm"]}],
}


def checked(fdtd, scene):
    """The nodes of each axis, and the process."""
    process = fdtd("check", fdtd.write(scene), "--preview", "preview.h5")
    with h5py.File(fdtd.folder / "preview.h5") as file:
        return [nodes[:] for nodes in file["grid"].values()], process


def with_grid(**keys):
    return BOARD | {"grid": {key: value for key, value in (BOARD["grid"] | keys).items() if value is not None}}


def test_the_mesh_follows_media_metal_and_refinements(fdtd):
    (x, y, z), process = checked(fdtd, with_grid(refine=[{"material": "board", "spacing": [np.inf, np.inf, 2e-4]}]))
    assert process.stderr == "" and "spacing z   200 um to " in process.stdout
    for nodes, faces in ((x, [-1.27e-3, 1.27e-3, 7e-3]), (y, [-10.16e-3, 0, 10.16e-3]), (z, [0.8e-3, 2e-3, 3e-3])):
        cells = np.diff(nodes)
        assert all(np.abs(nodes - face).min() < 1e-15 for face in faces)
        assert np.abs(np.diff(np.log(cells))).max() <= np.log(1.3)
        assert np.ptp(cells[-10:]) < 1e-15
    assert 0.4e-3 < np.diff(x).min() and np.diff(x).max() <= 0.5e-3 * (1 + 1e-6)
    np.testing.assert_allclose(np.diff(z)[:4], 2e-4)
    assert 0.7e-3 < np.diff(z).max() <= 1e-3 * (1 + 1e-6)
    np.testing.assert_allclose(y, -y[::-1], atol=1e-15)


def test_a_cavity_cut_from_metal_has_nodes_on_its_walls(fdtd):
    hollow = {"shape": "box", "min": [-3.3e-3, -1, -1], "max": [5.1e-3, 1, 1], "material": "vacuum"}
    (x, _, _), _ = checked(fdtd, BOARD | {"background": "pec", "geometry": [hollow]})
    assert np.abs(x[:, None] - [-3.3e-3, 5.1e-3]).min(axis=0).max() < 1e-15


def test_a_board_gets_a_cell_its_copper_a_node_and_a_rod_its_axis(fdtd):
    def plate(low, high, material):
        return {"shape": "box", "min": [-0.01, -0.01, low], "max": [0.01, 0.01, high], "material": material}

    rod = {"shape": "cylinder", "center": [1.1e-3, -2.3e-3, 5e-3], "radius": 5e-5, "height": 2e-3, "material": "pec"}
    geometry = [plate(2e-3, 2.3e-3, "board"), plate(2.3e-3, 2.31e-3, "pec"), rod]
    (x, y, z), process = checked(fdtd, BOARD | {"geometry": geometry})
    assert process.stderr == ""
    assert max(np.abs(nodes - at).min() for nodes, at in ((x, 1.1e-3), (y, -2.3e-3), (z, 2.3e-3))) < 1e-15
    assert 0.2e-3 < np.diff(z).min() <= 0.3e-3 * (1 + 1e-6)


def test_a_conductors_skin_brings_a_warning(fdtd):
    scene = BOARD | {"materials": {"board": {"conductivity": 1e6}}}
    assert "the skin depth of board sets the cells" in fdtd("check", fdtd.write(scene), status=None).stderr


def test_a_plane_of_symmetry_gets_a_node_and_mirrors_a_refinement(fdtd):
    scene = with_grid(refine=[{"center": [3e-3, 0, 0], "spacing": 2e-4}]) | {"geometry": BOARD["geometry"][:2]}
    (x, _, _), _ = checked(fdtd, scene | {"symmetry": {"x": "pmc"}})
    np.testing.assert_allclose(x, -x[::-1], atol=1e-15)
    assert len(x) % 2 == 1 and np.diff(x).min() <= 2e-4 * (1 + 1e-6)


def test_the_resolved_config_repeats_the_run_and_a_checkpoint_resumes_it(fdtd):
    scene = with_grid(cells_per_wavelength=10) | {"output": {"checkpoint": {"every": 2}, "snapshots": {"every": 2}}}
    whole = fdtd.run(scene)
    outputs.assert_same_results(fdtd.run(outputs.attributes(whole)["config"]), whole)
    resumed = fdtd.run(scene, "--set", "time.steps=2")
    outputs.assert_same_results(fdtd.run(scene, "--resume", out=resumed), whole)


def test_corners_place_a_uniform_grid(fdtd):
    (x, _, z), _ = checked(fdtd, with_grid(cells_per_wavelength=None, spacing="0.5 mm"))
    np.testing.assert_allclose(x, np.linspace(-20e-3, 20e-3, 81), atol=1e-15)
    assert len(z) == 33


def test_faces_that_far_outnumber_the_cells_get_no_nodes(fdtd):
    corners = np.random.default_rng(1).uniform(-0.9, 0.8, (2000, 2))
    scene = {
        "model": "tmz",
        "grid": {"min": -1, "max": 1, "cells_per_wavelength": 10, "wavelength": 0.2},
        "time": {"steps": 1},
        "geometry": [{"shape": "box", "center": at, "size": 0.05, "material": "pec"} for at in corners.tolist()],
    }
    (x, _), process = checked(fdtd, scene)
    assert len(x) == 101 and "far outnumber the cells" in process.stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cells": 40}, "grid.cells = 40: a graded mesh counts its own cells"),
        ({"spacing": "1 mm"}, "cells_per_wavelength and spacing exclude each other"),
        ({"size": 1}, "min and max already place the grid"),
        ({"max": 0}, "max is not above min along z"),
        ({"growth": 1}, "grid.growth = 1: this is out of range"),
        ({"wavelength": "20 nm"}, "the limit is 1000000; check the units, and board"),
        ({"refine": [{"material": "bord", "spacing": 1e-3}]}, "did you mean board"),
        ({"refine": [{"center": [0, 0, 0], "spacing": 1e-25}]}, "the limit is 1000000"),
        ({"cells_per_wavelength": None, "spacing": 5e-4, "growth": 1.2}, "grid.growth = 1.2: this key does not apply"),
        ({"nodes": {"x": [0, 1], "y": [0, 1], "z": [0, 1]}}, "nodes already give the whole grid"),
        ({"nodes": {"x": [0, 2, 2], "y": [0, 1], "z": [0, 1]}}, "grid.nodes.x.2 = 2: this node does not lie above"),
        ({"nodes": {"x": [0, 1], "y": [0, 1]}}, "grid.nodes.z"),
    ],
)
def test_a_faulty_grid_is_refused(fdtd, keys, message):
    assert message in fdtd("check", fdtd.write(with_grid(**keys)), status=2).stderr
