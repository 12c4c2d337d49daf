"""Every feature on unequal cells, against closed forms and the scheme's own conservation laws."""

import h5py
import numpy as np
import outputs
import pytest
from lattice import COMPONENTS, DIMENSIONS, MU0, Z0, C, each_maxwell_model, electric, random_fields, solve
from scipy.optimize import brentq

each_model = pytest.mark.parametrize("model", list(COMPONENTS))


def grid_of(*axes):
    return {"nodes": {name: [float(node) for node in nodes] for name, nodes in zip("xyz", axes)}}


def smooth(cells, low=0.0, high=1.0, depth=0.4):
    """Cells that swing between 1 - depth and 1 + depth times their mean."""
    t = np.linspace(0, 1, cells + 1)
    return low + (high - low) * (t + depth * np.sin(2 * np.pi * t) / (2 * np.pi))


def wild(cells, seed, ratio=10.0):
    """From 0 to 1, with cells that differ at random by up to `ratio`."""
    nodes = np.cumsum([0, *ratio ** np.random.default_rng(seed).random(cells)])
    return nodes / nodes[-1]


def pulse(frequency, periods=1.0):
    return {"type": "gaussian", "frequency": frequency, "width": periods / frequency, "phase": "90 deg"}


def decibels(ratio):
    return 20 * np.log10(ratio)


@each_model
def test_a_resonance_converges_at_second_order(fdtd, model):
    n = DIMENSIONS[model]
    exact = C / 2 * min(n, 2) ** 0.5
    name = {"wave1d": "u", "tez": "Hz"}.get(model, "Ez")

    def error(cells):
        scene = {
            "model": model,
            "grid": grid_of(*[smooth(cells), smooth(cells, depth=-0.3), smooth(4, high=0.2)][:n]),
            "time": {"duration": 30 / exact, "dt": 0.05 / cells / C},
            "sources": [
                {"type": "current", "component": name, "center": [0.3, 0.2, 0.1][:n], "waveform": pulse(exact)}
            ],
            "monitors": [
                {"name": "ring", "type": "resonances", "component": name, "center": [0.8, 0.3, 0.1][:n]}
                | {"band": [0.9 * exact, 1.1 * exact]}
            ],
        }
        (frequency,) = solve(fdtd, scene).monitors["ring"]["frequency"]
        return abs(frequency / exact - 1)

    coarse, fine = error(12), error(24)
    assert fine < 3e-3
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.1)


@each_model
@pytest.mark.parametrize("wall", ["closed", "periodic"])
def test_energy_is_conserved_on_wild_cells(fdtd, model, wall):
    n = DIMENSIONS[model]
    cells = [19, 8, 7][:n]
    is_string = model == "wave1d"
    medium = {"epsilon": 5, "mu": 1.5, "poles": [{"type": "lorentz", "delta_epsilon": 2, "frequency": 1e9}]}
    closed = {"x_min": "free"} if is_string else {"x_min": "pmc", "y_max": "pmc"}
    scene = {
        "model": model,
        "grid": grid_of(*(wild(count, seed) for seed, count in enumerate(cells))),
        "time": {"steps": 3000},
        "boundaries": closed if wall == "closed" else {"all": "periodic"},
        "materials": {"dense": {"speed": 1e8} if is_string else medium},
        "geometry": [{"shape": "box", "min": [-1, 0.3, 0.2][:n], "max": [0.6, 0.8, 2][:n], "material": "dense"}],
        "monitors": [{"name": "total", "type": "energy", "every": 100}],
    }
    energy = solve(fdtd, scene, random_fields(model, cells)).monitors["total"]["energy"]
    assert np.ptp(energy) < 1e-12 * energy.mean()


def test_a_layer_across_a_graded_seam_counts_by_its_length(fdtd):
    scene = {
        "model": "tmz",
        "grid": grid_of([0, 1, 3, 6], [0, 1, 2]),
        "time": {"steps": 1},
        "boundaries": {"all": "periodic"},
        "materials": {"glass": {"epsilon": 5}},
        "geometry": [{"shape": "box", "min": [-1, -1], "max": [1.25, 3], "material": "glass"}],
    }
    expected = [1 + 4 * 0.5 / 2, 1 + 4 * 0.75 / 1.5, 1, 1 + 4 * 0.5 / 2]
    np.testing.assert_allclose(outputs.datasets(fdtd.run(scene))["materials/epsilon"][1], expected, rtol=1e-6)


def test_a_probe_interpolates_in_metres(fdtd):
    x, y = wild(9, 1), wild(7, 2)
    field = np.add.outer((x[1:] + x[:-1]) / 2, 3 * y)
    scene = {
        "model": "tez",
        "grid": grid_of(x, y),
        "time": {"steps": 1},
        "monitors": [{"name": "at", "type": "probe", "center": [0.47, 0.52], "components": ["Ex"]}],
    }
    assert solve(fdtd, scene, {"Ex": field}).monitors["at"]["Ex"][0] == pytest.approx(0.47 + 3 * 0.52, rel=1e-12)


@pytest.mark.parametrize("name", ["Ex", "Ey"])
def test_a_current_is_even_and_has_its_whole_moment(fdtd, name):
    x, y = wild(14, 3, ratio=4), wild(12, 4, ratio=4)
    source = {"type": "current", "component": name, "min": [0.21, 0.5], "max": [0.83, 0.5]}
    steady = {"type": "sine", "frequency": 1, "phase": "90 deg", "ramp": 0}
    scene = {"model": "tez", "grid": grid_of(x, y), "time": {"steps": 1}, "sources": [source | {"waveform": steady}]}
    outcome = solve(fdtd, scene)
    widths = [np.diff(a) if name[1] == axis else np.gradient(a) for axis, a in zip("xy", (x, y))]
    density = np.abs(outcome.fields[name] @ widths[1]) / (outcome.dt * MU0 * C**2)
    assert density @ widths[0] == pytest.approx(0.83 - 0.21, rel=1e-8)
    assert density.max() == pytest.approx(1, rel=1e-8) and np.isclose(density, 1).sum() >= 4


@each_maxwell_model
def test_closed_boxes_agree_on_the_flux_wherever_their_faces_lie(fdtd, model):
    n = DIMENSIONS[model]
    boxes = {"inner": ([0.33, 0.34, 0.36], [0.66, 0.68, 0.65]), "outer": ([0.27, 0.29, 0.26], [0.71, 0.7, 0.73])}
    scene = {
        "model": model,
        "grid": grid_of(*(wild(26, seed, ratio=1.8) for seed in range(n))),
        "time": {"duration": 60e-9},
        "boundaries": {"all": {"type": "cpml", "cells": 6}},
        "sources": [
            {"type": "current", "component": electric(model)[0], "center": [0.5] * n, "waveform": pulse(6e8, 2)}
        ],
        "monitors": [
            {"name": name, "type": "flux", "min": low[:n], "max": high[:n], "frequencies": [6e8], "fields": False}
            for name, (low, high) in boxes.items()
        ],
    }
    monitors = solve(fdtd, scene).monitors
    assert monitors["inner"]["flux"][0] > 0
    assert monitors["inner"]["flux"] == pytest.approx(monitors["outer"]["flux"], rel=1e-6, abs=0)


def plane_wave_scene(model, grid, direction):
    n = DIMENSIONS[model]
    wave = {"type": "plane_wave", "min": [0.3] * n, "max": [0.72] * n, "direction": direction[:n]}
    return {
        "model": model,
        "grid": grid,
        "time": {"duration": 25e-9},
        "sources": [wave | {"waveform": pulse(5e8)} | ({"polarization": [0, 0, 1]} if n == 3 else {})],
        "monitors": [
            {"name": name, "type": "probe", "center": point[:n], "components": electric(model)}
            for name, point in {"inside": [0.5, 0.5, 0.5], "outside": [0.12, 0.88, 0.5]}.items()
        ],
    }


def leak_of(monitors, model):
    inside, outside = (max(np.abs(monitors[at][c]).max() for c in electric(model)) for at in ("inside", "outside"))
    assert inside == pytest.approx(0.93, abs=0.05)
    return decibels(outside / inside + 1e-30)


@each_maxwell_model
@pytest.mark.parametrize("direction", [[1, 0, 0], [0, -1, 0]])
def test_a_plane_wave_along_an_axis_stays_in_its_box(fdtd, model, direction):
    grid = grid_of(*(wild(24, seed, ratio=4) for seed in range(DIMENSIONS[model])))
    assert leak_of(solve(fdtd, plane_wave_scene(model, grid, direction)).monitors, model) < -200


def test_a_slanted_plane_wave_gets_equal_cells_or_an_error(fdtd):
    scene = plane_wave_scene("tmz", grid_of(smooth(30), smooth(30)), [2, 1])
    assert "needs equal cells along x" in fdtd("check", fdtd.write(scene), status=2).stderr
    scene["grid"] = {"size": 1, "spacing": 0.04, "refine": [{"center": [0.5, 0.5], "size": 0.1, "spacing": 0.01}]}
    assert leak_of(solve(fdtd, scene).monitors, "tmz") < -100


def test_a_string_leaves_through_graded_ends(fdtd):
    scene = {
        "model": "wave1d",
        "grid": grid_of(np.linspace(1, 2, 401) ** 2),
        "time": {"duration": 3 / C},
        "boundaries": {"all": "absorbing"},
        "initial": [{"component": "u", "shape": "gaussian", "center": 2.5, "width": 0.2}],
    }
    assert np.abs(solve(fdtd, scene).fields["u"]).max() < 1e-3


def exact_echo(nodes, k):
    """The reflection of the difference equations on nodes that are evenly spaced at both ends."""
    cells = np.diff(nodes)
    first, last = np.exp(2j * np.arcsin(k * cells[[0, -1]] / 2))
    here, ahead = 1, last
    for below, above in zip(cells[-2::-1], cells[:0:-1]):
        slope = (ahead - here) / above + k**2 * (below + above) / 2 * here
        here, ahead = here - below * slope, here
    return abs((ahead - first * here) / (ahead - here / first))


@pytest.mark.parametrize(("cells_per_wavelength", "measured"), [(10, -37), (20, -45), (40, -57)])
def test_the_echo_of_the_default_growth(fdtd, cells_per_wavelength, measured):
    """A wave meets cells that shrink tenfold. The figures are those of docs/grid.md."""
    cell = 1 / cells_per_wavelength
    before = np.arange(-6 * cells_per_wavelength, 1) * cell
    shrinking = np.cumsum(cell / 1.3 ** np.minimum(np.arange(1, 200), 9))

    def spectrum(after):
        sheet = {"type": "current", "component": "Ez", "center": [-4, 0], "size": [0, np.inf], "waveform": pulse(C)}
        scene = {
            "model": "tmz",
            "grid": grid_of([*before, *after], [0, 1]),
            "time": {"duration": 24 / C, "dt": 0.09 * cell / C},
            "boundaries": {"x": {"type": "cpml", "cells": 12}, "y": "periodic"},
            "sources": [sheet],
            "monitors": [{"name": "at", "type": "dft", "center": [-2, 0], "components": ["Ez"], "frequencies": [C]}],
        }
        return solve(fdtd, scene).monitors["at"]["Ez"].item()

    echo = abs(spectrum(shrinking) / spectrum(np.arange(1, 40) * cell) - 1)
    assert echo == pytest.approx(exact_echo([*before, *shrinking], 2 * np.pi), rel=0.03)
    assert decibels(echo) == pytest.approx(measured, abs=0.5)


def test_a_dipole_radiates_its_pattern_from_a_refined_box(fdtd):
    theta = np.radians([30, 60, 90])
    far = {"name": "far", "type": "far_field", "center": [0, 0, 0], "size": 0.5, "frequencies": [C]}
    scene = {
        "model": "maxwell3d",
        "grid": {"min": -0.8, "max": 0.8, "cells_per_wavelength": 16},
        "time": {"duration": 12 / C},
        "boundaries": {"all": {"type": "cpml", "cells": 7}},
        "sources": [{"type": "current", "component": "Ez", "center": [0.03, 0, 0], "waveform": pulse(C)}],
        "monitors": [far | {"theta": theta.tolist(), "phi": [0.0, 0.7, 2.0]}],
    }
    scene["grid"]["refine"] = [{"center": [0.03, 0, 0], "size": 0.08, "spacing": 0.02}]
    monitor = solve(fdtd, scene, precision="float32").monitors["far"]
    power = Z0 * (2 * np.pi) ** 2 / (6 * np.pi) * (np.sqrt(np.pi) / 2 / C) ** 2
    assert monitor["flux"][0] == pytest.approx(power, rel=0.01, abs=0)
    expected = 3 / (8 * np.pi) * np.sin(theta)[:, None] ** 2 * np.ones(3)
    np.testing.assert_allclose(monitor["intensity"][0] / power, expected, rtol=0.02)


@pytest.mark.parametrize(("model", "contrast"), [("tmz", 1), ("tez", (3.476 / 1.444) ** 2)])
def test_a_slab_mode_crosses_a_refined_stretch(fdtd, model, contrast):
    def mismatch(n):
        inside, outside = np.sqrt([3.476**2 - n**2, n**2 - 1.444**2])
        return np.pi * 0.22 / 1.55 * inside - np.arctan2(contrast * outside, inside)

    exact = brentq(mismatch, 1.444, 3.476)
    line = {"size": [0, 3e-6], "wavelengths": [1.55e-6]}
    source = {"type": "mode", "center": [-0.5e-6, 0], "size": [0, 3e-6], "waveform": pulse(C / 1.55e-6, 4)}
    scene = {
        "model": model,
        "grid": {"min": [-1.2e-6, -2e-6], "max": [1.2e-6, 2e-6], "cells_per_wavelength": 30},
        "time": {"duration": 260e-15},
        "boundaries": {"all": "cpml"},
        "materials": {"silicon": {"index": 3.476}, "oxide": {"index": 1.444}},
        "background": "oxide",
        "geometry": [{"shape": "box", "center": [0, 0], "size": [np.inf, 220e-9], "material": "silicon"}],
        "sources": [source],
        "monitors": [
            {"name": name, "type": "mode", "center": [x, 0], **line} for name, x in {"a": -2e-7, "b": 1.2e-7}.items()
        ],
    }
    scene["grid"]["refine"] = [{"min": [0, 0], "max": [1e-7, 0], "spacing": [7e-9, np.inf]}]
    monitors = solve(fdtd, scene, precision="float32").monitors
    for port in (monitors["a"], monitors["b"]):
        assert port["effective_index"].item() == pytest.approx(exact, rel=5e-3)
        assert abs(port["forward"].item()) ** 2 == pytest.approx(port["flux"].item(), rel=1e-4, abs=0)
        assert abs(port["backward"].item()) < 4e-3 * abs(port["forward"].item())


def test_a_film_reflects_against_a_run_on_its_own_mesh(fdtd):
    wavelengths = np.array([0.9, 1.0, 1.2])
    front = {"name": "front", "type": "flux", "center": [-1, 0], "size": [0, np.inf]}
    sheet = {"type": "current", "component": "Ez", "center": [-1.5, 0], "size": [0, np.inf], "waveform": pulse(C)}
    scene = {
        "model": "tmz",
        "grid": {"min": [-2.5, -0.01], "max": [1.5, 0.01], "cells_per_wavelength": 60},
        "time": {"duration": 30 / C},
        "boundaries": {"x": "cpml", "y": "periodic"},
        "materials": {"film": {"index": 3}},
        "geometry": [{"shape": "box", "center": [0, 0], "size": [0.25, np.inf], "material": "film"}],
        "sources": [sheet],
        "monitors": [front | {"wavelengths": wavelengths.tolist()}],
    }
    bare = fdtd.run(scene, "--set", "geometry=[]")
    assert "mesh_only" in fdtd("check", fdtd.write(scene), "--set", f"monitors.0.subtract={bare}", status=2).stderr
    empty = fdtd.run(scene, "--set", "geometry.0.mesh_only=true")
    film = fdtd.run(scene, "--set", f"monitors.0.subtract={empty}")
    incident, reflected = (outputs.datasets(folder)["monitors/front/flux"] for folder in (empty, film))
    finesse = (4 / 3 * np.sin(2 * np.pi * 3 * 0.25 / wavelengths)) ** 2
    np.testing.assert_allclose(-reflected / incident, finesse / (1 + finesse), atol=5e-3)


def test_a_maps_pixels_keep_their_places(fdtd):
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file["epsilon"] = [[2.0, 4.0, 8.0]]
    scene = {
        "model": "tmz",
        "grid": grid_of([0, 1, 4, 5, 6], [0, 1, 2]),
        "time": {"steps": 1},
        "geometry": [{"shape": "map", "file": "map.h5"}],
    }
    expected = [2, (1.5 * 2 + 0.5 * 4) / 2, (1.5 * 4 + 0.5 * 8) / 2, 8, 8]
    np.testing.assert_allclose(outputs.datasets(fdtd.run(scene))["materials/epsilon"][1], expected, rtol=1e-6)


def test_results_carry_their_coordinates(fdtd):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLRectilinearGridReader

    import fdtd as package

    x, y = wild(20, 5), np.linspace(0, 1, 11)
    place = {"min": [float(x[4]), 0.2], "max": [float(x[15]), 0.8]}
    scene = {
        "model": "tmz",
        "grid": grid_of(x, y),
        "time": {"steps": 20},
        "initial": [{"component": "Ez", "shape": "gaussian", "center": [0.5, 0.5], "width": 0.4}],
        "monitors": [{"name": "map", "type": "dft", "frequencies": [1e8], **place}],
        "output": {"snapshots": {"every": 10, "region": place, "stride": 2}},
    }
    folder = fdtd.run(scene)
    middles = (x[1:] + x[:-1]) / 2
    with h5py.File(folder / "results.h5") as file:
        assert np.array_equal(file["grid/x"], x) and file["materials/epsilon"].dims[1][0] == file["grid/x"]
        np.testing.assert_allclose(file["snapshots/Hy"].dims[2][0], middles[4:15:2])
        np.testing.assert_allclose(file["monitors/map/Hx"].dims[1][0], np.arange(0.25, 0.8, 0.1))
        assert "spacing" not in file["snapshots/Ez"].attrs
    with package.open(folder) as results:
        np.testing.assert_allclose(results.monitors["map"]["x_Hy"], middles[4:15])
        field = results.snapshots["Ez"][-1].load()

    reader = vtkXMLRectilinearGridReader()
    reader.SetFileName(str(outputs.frames(folder)[-1][1]))
    reader.Update()
    assert reader.GetFileName().endswith(".vtr")
    assert np.array_equal(vtk_to_numpy(reader.GetOutput().GetXCoordinates()), field["x"])
    assert np.array_equal(vtk_to_numpy(reader.GetOutput().GetPointData().GetArray("Ez")), field.values.ravel())
