"""What `fdtd run` writes."""

import h5py
import numpy as np
import outputs
import pytest
from pytest import approx

SCENE = """
model: tmz
grid: {cells: [30, 22], spacing: [40 nm, 50 nm], origin: [-0.6 um, 1 um]}
time: {steps: 25}
materials: {glass: {epsilon: 2.25, conductivity: 30}}
geometry:
  - {shape: box, min: [0, 1.2 um], max: [0.4 um, 1.7 um], material: glass}
  - {shape: box, min: [-0.52 um, 1.9 um], max: [-0.4 um, 2 um], material: pec}
initial: [{component: Ez, shape: gaussian, center: [-0.1 um, 1.5 um], width: 0.2 um}]
monitors:
  - {name: rx, type: probe, center: [-0.2 um, 1.4 um]}
  - {name: total, type: energy, every: 4}
  - {name: map, type: dft, center: [0, 1.5 um], size: [0.4 um, 0], components: [Ez], frequencies: [200 THz, 300 THz]}
output: {snapshots: {every: 10}}
"""


@pytest.fixture(scope="module")
def out(module_fdtd):
    return module_fdtd.run(SCENE)


def test_the_root_describes_the_run_and_its_config_repeats_it(out, fdtd):
    root = outputs.attributes(out)
    assert [root[key] for key in ("format_version", "model", "steps", "complete")] == [1, "tmz", 25, 1]
    assert root["fdtd_version"] in fdtd("--version").stdout
    assert root["dt"] == approx(0.99 / (299792458 * np.hypot(1 / 40e-9, 1 / 50e-9)), rel=1e-12, abs=0)
    outputs.assert_same_results(fdtd.run(root["config"]), out)


def test_every_dataset_has_units(out):
    units = {path: outputs.attributes(out, path)["units"] for path in outputs.datasets(out)}
    assert units["snapshots/Hx"] == "A/m" and units["monitors/total/energy"] == "J/m"
    assert all(units.values())


def test_snapshots_are_raw_yee_samples_at_step_zero_on_schedule_and_last(out):
    data, dt = outputs.datasets(out), outputs.attributes(out)["dt"]
    assert data["snapshots/step"].tolist() == [0, 10, 20, 25]
    np.testing.assert_array_equal(data["snapshots/time"], data["snapshots/step"] * dt)
    assert [data[f"snapshots/{c}"].shape for c in ("Ez", "Hx", "Hy")] == [(4, 23, 31), (4, 22, 31), (4, 23, 30)]
    hx = outputs.attributes(out, "snapshots/Hx")
    np.testing.assert_allclose(hx["origin"], [-0.6e-6, 1.025e-6])
    np.testing.assert_allclose(hx["spacing"], [40e-9, 50e-9])
    assert hx["time_offset"] == -dt / 2 and outputs.attributes(out, "snapshots/Ez")["time_offset"] == 0


def test_monitors_line_up_with_the_snapshots(out):
    data, dt = outputs.datasets(out), outputs.attributes(out)["dt"]
    np.testing.assert_array_equal(data["monitors/rx/time"], np.arange(26) * dt)
    np.testing.assert_allclose(data["monitors/rx/Ez"][[0, 10, 20, 25]], data["snapshots/Ez"][:, 8, 10], rtol=1e-9)
    assert outputs.attributes(out, "monitors/rx/Hy")["time_offset"] == -dt / 2
    np.testing.assert_array_equal(data["monitors/total/time"], np.arange(0, 26, 4) * dt)
    assert data["monitors/map/Ez"].dtype == complex and data["monitors/map/Ez"].shape[:2] == (2, 1)


def test_materials_show_on_the_nodes(out):
    data = outputs.datasets(out)
    assert (data["materials/epsilon"][9, 20], data["materials/epsilon"][9, 5]) == (2.25, 1)
    assert (data["materials/conductivity"][9, 20], data["materials/conductivity"][9, 5]) == (30, 0)
    assert np.argwhere(data["materials/pec"]).tolist() == [[y, x] for y in (18, 19, 20) for x in (2, 3, 4, 5)]


@pytest.mark.parametrize("options", ["{every: 10}", "{every: 10, vtk_encoding: inline, compression: 4}"])
def test_vtk_frames_hold_the_fields_averaged_onto_the_nodes(fdtd, out, options):
    data = outputs.datasets(out)
    folder = fdtd.run(SCENE, "--set", f"output.snapshots={options}")
    frames = outputs.frames(folder)
    assert [time for time, _ in frames] == data["snapshots/time"].tolist()
    image, arrays = outputs.image(frames[-1][1])
    np.testing.assert_allclose(image.GetOrigin(), [-0.6e-6, 1e-6, 0])
    np.testing.assert_allclose(image.GetSpacing()[:2], [40e-9, 50e-9])
    np.testing.assert_array_equal(arrays["Ez"][0], data["snapshots/Ez"][-1])
    np.testing.assert_array_equal(arrays["epsilon"][0], data["materials/epsilon"])
    hx = data["snapshots/Hx"][-1]
    np.testing.assert_allclose(arrays["Hx"][0, 1:-1], (hx[1:] + hx[:-1]) / 2, rtol=1e-6)
    np.testing.assert_array_equal(outputs.datasets(folder)["snapshots/Hx"], data["snapshots/Hx"])


def test_a_region_with_a_stride_has_the_right_origin(fdtd, out):
    options = "{every: 10, stride: [3, 2], region: {min: [-0.33 um, 1.2 um], max: [0.41 um, 1.8 um]}}"
    folder = fdtd.run(SCENE, "--set", f"output.snapshots={options}")
    whole, part = outputs.datasets(out), outputs.datasets(folder)
    for name, (y, x), origin in [
        ("Ez", np.s_[4:17:2, 7:26:3], [-0.32e-6, 1.2e-6]),
        ("Hx", np.s_[4:16:2, 7:26:3], [-0.32e-6, 1.225e-6]),
        ("Hy", np.s_[4:17:2, 7:25:3], [-0.30e-6, 1.2e-6]),
    ]:
        np.testing.assert_array_equal(part[f"snapshots/{name}"], whole[f"snapshots/{name}"][:, y, x])
        np.testing.assert_allclose(outputs.attributes(folder, f"snapshots/{name}")["origin"], origin)
        np.testing.assert_allclose(outputs.attributes(folder, f"snapshots/{name}")["spacing"], [120e-9, 100e-9])
    image, arrays = outputs.image(outputs.frames(folder)[-1][1])
    np.testing.assert_allclose(image.GetOrigin()[:2], [-0.32e-6, 1.2e-6])
    np.testing.assert_array_equal(arrays["Ez"][0], part["snapshots/Ez"][-1])
    np.testing.assert_array_equal(arrays["pec"].shape, arrays["Ez"].shape)


def test_a_plane_of_a_volume_keeps_its_axis(fdtd):
    scene = {
        "model": "maxwell3d",
        "grid": {"cells": [7, 6, 5], "spacing": 1},
        "time": {"steps": 4},
        "initial": [{"component": "Ez", "shape": "gaussian", "center": [3, 3, 2], "width": 2}],
        "output": {"snapshots": {"every": 4}},
    }
    whole = outputs.datasets(fdtd.run(scene))
    folder = fdtd.run(scene, "--set", "output.snapshots.region={min: [0, 0, 2], max: [7, 6, 2]}")
    np.testing.assert_array_equal(outputs.datasets(folder)["snapshots/Ex"], whole["snapshots/Ex"][:, 2:3])
    np.testing.assert_array_equal(outputs.datasets(folder)["snapshots/Ez"], whole["snapshots/Ez"][:, 1:2])
    assert outputs.attributes(folder, "snapshots/Ez")["origin"].tolist() == [0, 0, 1.5]


def test_only_the_formats_asked_for_are_written(fdtd):
    assert not list(fdtd.run(SCENE, "--set", "output.snapshots.formats=[hdf5]").glob("fields*"))
    folder = fdtd.run(SCENE, "--set", "output.snapshots.formats=[vtk]", "--precision", "float64")
    assert "snapshots/Ez" not in outputs.datasets(folder)
    assert outputs.image(outputs.frames(folder)[0][1])[1]["Ez"].dtype == np.float64


def test_the_report_agrees_with_the_timings(fdtd):
    folder = fdtd.run(SCENE, "--set", "output.timings.every=7", "--backend", "cpu", "--speedup")
    rows, report = outputs.table(folder / "timings.csv"), outputs.report(folder)
    assert [(int(row["first_step"]), int(row["steps"])) for row in rows] == [(0, 7), (7, 7), (14, 7), (21, 4)]
    seconds = report["seconds"]
    assert seconds["stepping"] == approx(sum(float(row["seconds"]) for row in rows))
    assert seconds["total"] >= seconds["setup"] + seconds["stepping"] + seconds["output"]
    per_step = [float(row["seconds"]) / int(row["steps"]) for row in rows]
    assert list(report["seconds_per_step"].values()) == approx([min(per_step), np.median(per_step), max(per_step)])
    assert report["cells_per_second"] == approx(30 * 22 * 25 / seconds["stepping"])
    assert (report["backend"], report["kernel"], report["cells"], report["steps"]) == ("cpu", "blocked", 660, 25)
    assert report["speedup"]["cpu/reference"] > 0 and "cpu/blocked" not in report["speedup"]


def test_a_preview_has_the_materials_and_the_outlines(fdtd, out):
    fdtd("check", fdtd.write(SCENE), "--set", "boundaries.x_max={type: cpml, cells: 4}", "--preview", "scene.h5")
    fdtd("check", fdtd.write(SCENE), "--preview", fdtd.folder, status=2)
    with h5py.File(fdtd.folder / "scene.h5") as file:
        np.testing.assert_array_equal(file["materials/epsilon"], outputs.datasets(out)["materials/epsilon"])
        assert set(file["monitors"]) == {"rx", "map"} and file["monitors/map"].attrs["type"] == "dft"
        np.testing.assert_allclose(file["cpml/x_max"].attrs["min"], [0.44e-6, 1e-6])
