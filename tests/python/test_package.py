"""fdtd.run and fdtd.open, against the real program."""

import gc
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest

import fdtd as package

CELLS, SPACING, ORIGIN = (30, 20), (0.01, 0.02), (-0.1, 0.3)
SCENE = {
    "model": "tmz",
    "grid": {"cells": CELLS, "spacing": SPACING, "origin": ORIGIN},
    "time": {"steps": 25},
    "initial": [{"component": "Ez", "shape": "gaussian", "center": [0.05, 0.5], "width": 0.04}],
    "monitors": [
        {"name": "rx", "type": "probe", "center": [0.0, 0.5]},
        {"name": "total", "type": "energy", "every": 5},
        {"name": "out", "type": "flux", "center": [0.1, 0.5], "size": [0, 0.2], "frequencies": [1e9, 2e9]},
        {"name": "map", "type": "dft", "center": [0.05, 0.5], "size": [0.1, 0.2], "frequencies": [1e9]},
    ],
    "output": {"snapshots": {"every": 10, "formats": ["hdf5"]}, "checkpoint": {"every": 1000}},
}


@pytest.fixture(autouse=True)
def work_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def results(module_fdtd):
    return package.run(SCENE, module_fdtd.folder / "scène 1", precision="float64", threads=1)


def test_snapshots_have_their_own_positions_and_times(results):
    ez, hx = results.snapshots["Ez"], results.snapshots["Hx"]
    assert ez.dims == hx.dims == ("time", "y", "x")
    assert (ez.attrs["units"], ez.x.attrs["units"], ez.time.attrs["units"]) == ("V/m", "m", "s")
    assert list(ez.step) == [0, 10, 20, 25]
    np.testing.assert_allclose(hx.time / results.dt, [-0.5, 9.5, 19.5, 24.5])
    np.testing.assert_allclose(hx.y, 0.3 + 0.02 * (np.arange(20) + 0.5))
    bump = np.exp(-((ez.y - 0.5) ** 2 + (ez.x - 0.05) ** 2) / 0.04**2)
    np.testing.assert_allclose(ez[0, 1:-1, 1:-1], bump[1:-1, 1:-1], atol=1e-12)


def test_monitors_are_labelled(results):
    rx, flux, field_map = (results.monitors[name] for name in ("rx", "out", "map"))
    at_probe = results.snapshots["Ez"].sel(x=0.0, y=0.5, method="nearest")
    np.testing.assert_allclose(rx["Ez"].sel(time=at_probe.time, method="nearest"), at_probe, atol=1e-12)
    np.testing.assert_allclose(rx.time - rx.time_H, results.dt / 2)
    assert (flux["flux"].dims, list(flux.frequency), flux.frequency.units) == (("frequency",), [1e9, 2e9], "Hz")
    with h5py.File(results.folder / "results.h5") as file:
        for name, component in field_map.items():
            stored = file["monitors/map"][name]
            np.testing.assert_array_equal(component, stored)
            assert [float(component[axis][0]) for axis in component.dims[:0:-1]] == list(stored.attrs["origin"])
    assert results.report["precision"] == "float64"


def test_only_the_selected_values_are_read(results, monkeypatch):
    sizes = []
    read = h5py.Dataset.__getitem__

    def counting_read(*arguments):
        values = read(*arguments)
        sizes.append(np.size(values))
        return values

    monkeypatch.setattr(h5py.Dataset, "__getitem__", counting_read)
    row = package.open(results.folder).snapshots["Ez"].isel(time=-1, y=10)
    gc.collect()  # the array outlives the Results that it came from
    assert row.values.any()
    assert max(sizes) == CELLS[0] + 1


def test_arrays_can_be_copied_and_pickled(results):
    ez = package.open(results.folder).snapshots["Ez"]
    assert ez.copy(deep=True).identical(pickle.loads(pickle.dumps(ez)))


def test_data_past_the_safe_step_is_left_out(results, tmp_path):
    shutil.copy(results.folder / "results.h5", tmp_path)
    with h5py.File("results.h5", "r+") as file:
        file.attrs.update(steps=12, complete=0)
        file["snapshots/step"][2] = 0  # a frame that was torn
    cut = package.open(".")
    assert not cut.complete
    assert cut.snapshots["Ez"].identical(results.snapshots["Ez"][:2])
    assert (cut.monitors["rx"].sizes["time"], cut.monitors["total"].sizes["time"]) == (13, 3)


def test_open_results_survive_a_resume_and_an_overwrite():
    first = package.run(SCENE, "a")
    longer = package.run(SCENE, "a", resume=True, set={"time.steps": 40})
    assert (first.steps, longer.steps, longer.monitors["rx"].sizes["time"]) == (25, 40, 41)
    doubled = package.run(SCENE, "a", overwrite=True, set=["initial.0.amplitude=2"])
    np.testing.assert_array_equal(doubled.snapshots["Ez"][0], 2 * longer.snapshots["Ez"][0])


def test_arrays_stand_for_files_and_the_run_repeats():
    start = np.zeros((CELLS[1] + 1, CELLS[0] + 1))
    start[1:-1, 1:-1] = np.random.default_rng(1).normal(size=(CELLS[1] - 1, CELLS[0] - 1))
    pixels = np.array([[2.0, 3.0, 4.0], [5.0, 6.0, 7.0]])
    config = SCENE | {
        "initial": [{"component": "Ez", "file": start}],
        "geometry": [{"shape": "map", "min": np.array(ORIGIN), "max": [0.2, 0.7], "file": pixels}],
    }
    results = package.run(config, "a", precision="float64")
    np.testing.assert_array_equal(results.snapshots["Ez"][0], start)
    centres = results.materials["epsilon"].sel(x=[-0.05, 0.05, 0.15], y=[0.4, 0.6], method="nearest")
    np.testing.assert_allclose(centres, pixels, rtol=1e-6)
    assert package.run(results.config, "b").snapshots["Ez"].identical(results.snapshots["Ez"])


def test_an_array_as_a_waveform_matches_its_formula():
    def trace(waveform, out):
        source = {"type": "current", "component": "Ez", "center": [0.02, 0.5], "waveform": waveform}
        return package.run(SCENE | {"initial": [], "sources": [source]}, out).monitors["rx"]["Ez"]

    t = np.linspace(0, 1e-9, 4001)
    sampled = trace({"type": "samples", "file": np.column_stack([t, np.exp(-(((t - 5e-10) / 1e-10) ** 2))])}, "a")
    exact = trace({"type": "gaussian", "width": 1e-10}, "b")
    assert abs(sampled - exact).max() < 1e-4 * abs(exact).max()


def test_a_file_runs_into_its_default_folder_and_shows_its_summary(fdtd, capsys):
    fdtd.write(SCENE | {"grid": {"cells": 30, "spacing": 0.03}}, "my scene.yaml")
    assert package.run("my scene.yaml").folder == fdtd.folder / "out/my scene"
    assert "out/my scene" in capsys.readouterr().out
    with pytest.warns(package.FdtdWarning):
        package.run("my scene.yaml", overwrite=True, quiet=True)
    assert capsys.readouterr() == ("", "")


def test_a_quiet_run_issues_its_warnings_by_key():
    with pytest.warns(package.FdtdWarning) as caught:
        package.run(SCENE, "a", quiet=True, set={"time.courant": 0.9, "initial.0.amplitude": 0})
    assert any(str(warning.message).startswith("initial.0.amplitude = 0: ") for warning in caught)
    assert not any("config.yaml" in str(warning.message) for warning in caught)
    assert {warning.filename for warning in caught} == {__file__}


def test_the_inputs_are_those_of_the_results_that_stand(tmp_path):
    def with_map(epsilon):
        return SCENE | {"geometry": [{"shape": "map", "file": np.full((2, 2), epsilon)}]}

    (tmp_path / "a.inputs").mkdir()
    (tmp_path / "a.inputs/mine.h5").write_text("mine")
    repeat = package.run(package.run(with_map(2.0), "a").config, "b")
    last = package.run(with_map(3.0), "a", overwrite=True)
    with pytest.raises(package.ConfigError, match="already holds"):
        package.run(with_map(4.0), "a")
    kept = {str(path) for path in (tmp_path / "a.inputs").iterdir()}
    assert kept == {last.config["geometry"][0]["file"], str(tmp_path / "a.inputs/mine.h5")}
    assert package.run(repeat.config, "c").materials["epsilon"].max() == 2


def test_errors_carry_the_programs_message(tmp_path):
    with pytest.raises(package.ConfigError, match=r"^time\.courant.*unstable"):
        package.run(SCENE | {"time": {"steps": 5, "courant": 1.5}}, "a")
    with pytest.raises(package.ConfigError, match="--kernal"):
        package.run(SCENE, "a", kernal="blocked")
    assert not list(tmp_path.iterdir())
    with pytest.raises(FileNotFoundError, match="holds no results.h5"):
        package.open(".")
    (tmp_path / "results.h5").write_text("not HDF5")
    with pytest.raises(package.FdtdError, match="damaged"):
        package.open(".")


def test_an_interrupt_saves_the_run(fdtd):
    endless = fdtd.write({"model": "wave1d", "grid": {"cells": 10_000, "size": 1}, "time": {"steps": 10**9}})
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "  # a background job ignores it
    script += f"import fdtd; fdtd.run({str(endless)!r}, {str(fdtd.folder / 'a')!r})"
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=fdtd.repository / "python", stderr=subprocess.PIPE
    ) as python:
        while not (fdtd.folder / "a/results.h5").exists() and python.poll() is None:
            time.sleep(0.05)
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert not package.open("a").complete
    assert list((fdtd.folder / "a").glob("checkpoint*"))


def test_the_manuals_example_gives_the_strings_first_mode(fdtd):
    example = re.search(r"```python\n(.*?)```", (fdtd.repository / "docs/python.md").read_text(), re.DOTALL)[1]
    exec(example, names := {})
    np.testing.assert_allclose(names["trace"], np.cos(np.pi * 340 * names["trace"].time), atol=1e-5)
