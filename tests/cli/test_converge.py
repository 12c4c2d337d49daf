"""fdtd converge, on problems with closed forms."""

import numpy as np
import outputs
import pytest
import yaml
from scipy.constants import c as C
from scipy.constants import mu_0
from scipy.special import hankel1

CAVITY = """
model: tmz
grid: {cells: [10, 8], size: [1 m, 0.7 m]}
time: {duration: 100 ns}
initial: [{component: Ez, shape: gaussian, center: [0.4, 0.3], width: 0.2}]
monitors: [{name: modes, type: resonances, center: [0.3, 0.2], band: [200 MHz, 300 MHz]}]
run: {precision: float64}
"""
LOWEST_MODE = C / 2 * np.hypot(1, 1 / 0.7)

LINE_CURRENT = """
model: tmz
grid: {min: -1.5 m, max: 1.5 m, spacing: 0.1 m}
time: {until_decayed: 1e-10}
boundaries: {all: {type: cpml, cells: 6}}
sources: [{type: current, component: Ez, center: 0, waveform: {type: gaussian, band: [100 MHz, 300 MHz]}}]
monitors:
  - {name: far, type: dft, center: [0.6, 0.2], components: [Ez], frequencies: [200 MHz]}
  - {name: at source, type: dft, center: 0, components: [Ez], frequencies: [200 MHz]}
  - {name: area, type: dft, min: [0.3, 0.3], max: [0.8, 0.7], components: [Hx], frequencies: [200 MHz]}
  - {name: trace, type: probe, center: [0.6, 0.2], components: [Hy]}
"""


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    monkeypatch.setenv("FDTD_PYTHON", "true")  # they take longer than the runs


def study(fdtd, config, *flags, status=0):
    done = fdtd("converge", fdtd.write(config, "scene.yaml"), *flags, status=status)
    return done, fdtd.folder / "out/scene_converge"


def rows_of(out):
    return {(row["monitor"], row["quantity"]): row for row in outputs.table(out / "converge.csv")}


@pytest.mark.parametrize(
    "grid",
    [
        "{cells: [10, 8], size: [1 m, 0.7 m]}",
        "{nodes: {x: [0, 0.1, 0.18, 0.25, 0.35, 0.5, 0.65, 0.8, 1], y: [0, 0.1, 0.25, 0.4, 0.5, 0.6, 0.7]}}",
    ],
)
def test_a_cavity_lies_within_the_stated_error(fdtd, grid):
    done, out = study(fdtd, CAVITY, "--set", f"grid={grid}")
    row = rows_of(out)["modes", "frequency 0"]
    assert (row["trend"], float(row["order"])) == ("steady", pytest.approx(2, abs=0.1))
    assert abs(float(row["value"]) - LOWEST_MODE) < 0.05 * abs(float(row["factor_4"]) - LOWEST_MODE)
    assert abs(float(row["factor_4"]) - LOWEST_MODE) < float(row["error"]) < 1e-3 * LOWEST_MODE
    assert "monitor modes" not in done.stderr
    assert "at factor 1" not in done.stderr


@pytest.mark.parametrize("factors", ["1,2,3", "1,1.5,2.2"])
@pytest.mark.parametrize("coarsest", ["cells_per_wavelength: 12", "spacing: 0.08"])
def test_an_automatic_mesh_takes_any_factors(fdtd, coarsest, factors):
    refine = "[{center: [0.3, 0.3], size: 0.1, spacing: [0.05, .inf]}]"
    grid = f"grid={{min: 0, max: [1, 0.7], {coarsest}, refine: {refine}}}"
    _, out = study(fdtd, CAVITY, "--set", grid, "--factors", factors)
    row = rows_of(out)["modes", "frequency 0"]
    assert abs(float(row["value"]) - LOWEST_MODE) < float(row["error"]) < 3e-3 * LOWEST_MODE
    finest = factors.split(",")[-1]
    coarse, fine = (np.diff(outputs.datasets(out / f"factor_{factor}")["grid/x"]) for factor in (1, finest))
    assert [coarse.min() / fine.min(), coarse.max() / fine.max()] == pytest.approx([float(finest)] * 2, rel=0.2)


def test_a_field_converges_beside_a_line_current_but_not_on_it(fdtd, monkeypatch):
    monkeypatch.delenv("FDTD_PYTHON")
    done, out = study(fdtd, LINE_CURRENT)
    rows, omega = rows_of(out), 2 * np.pi * 200e6
    spectrum = np.sqrt(np.log(10) / np.pi) / 100e6 / 2
    exact = spectrum * omega * mu_0 / 4 * abs(hankel1(0, omega / C * np.hypot(0.6, 0.2)))
    assert abs(float(rows["far", "|Ez|"]["value"]) - exact) < float(rows["far", "|Ez|"]["error"]) < 0.01 * exact
    assert {row["trend"] for (monitor, _), row in rows.items() if monitor in ("trace", "area")} == {"steady"}
    assert (rows["at source", "|Ez|"]["trend"], rows["at source", "|Ez|"]["error"]) == ("unsettled", "")
    assert "monitor at source: |Ez|: this does not converge" in done.stderr
    assert (out / "monitor_trace.png").stat().st_size > 10_000

    coarse, fine = (outputs.attributes(out / name) for name in ("factor_1", "factor_3"))
    assert (fine["steps"], fine["dt"]) == (3 * coarse["steps"], coarse["dt"] / 3)
    assert yaml.safe_load(fine["config"])["boundaries"]["y_max"]["cells"] == 18


def test_each_run_subtracts_its_own_twin_and_samples_the_energy_finely_enough(fdtd):
    flux = "{name: side, type: flux, center: [0.6, 0], size: [0, 1], frequencies: [200 MHz]}"
    flags = ["--factors", "1,1.5,2", "--set", f"monitors=[{flux}, {{name: all, type: energy, every: 7}}]"]
    study(fdtd, LINE_CURRENT, *flags, "--out", "empty")
    rows = rows_of(study(fdtd, LINE_CURRENT, *flags, "--set", "monitors.0.subtract=empty/factor_1")[1])
    assert [float(rows["side", "flux"][f"factor_{factor}"]) for factor in (1, 1.5, 2)] == [0, 0, 0]
    steps = [len(outputs.datasets(fdtd.folder / f"empty/factor_{f}")["monitors/all/time"]) for f in (1, 1.5, 2)]
    assert steps[1] > 10 * (steps[0] - 1) == 10 * (steps[2] - 1)


def test_a_study_goes_on_where_it_stopped_and_spares_other_files(fdtd):
    _, out = study(fdtd, CAVITY, "--factors", "0.5,1,2")
    (out / "notes.txt").write_text("mine")
    done, _ = study(fdtd, CAVITY, "--factors", "1,2,3")
    assert done.stdout.count("already finished") == 2

    before = outputs.contents(out)
    assert "different problem" in study(fdtd, CAVITY, "--set", "initial.0.width=0.3", status=2)[0].stderr
    assert "whole number" in study(fdtd, CAVITY, "--factors", "1,1.3,2", status=2)[0].stderr
    assert outputs.contents(out) == before
    study(fdtd, CAVITY, "--set", "initial.0.width=0.3", "--overwrite")
    assert (out / "notes.txt").read_text() == "mine"

    (out / "converge.csv").write_text("mine")
    assert "not a file that fdtd wrote" in study(fdtd, CAVITY, "--overwrite", status=2)[0].stderr
    assert (out / "converge.csv").read_text() == "mine"
