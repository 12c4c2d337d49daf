"""A resumed run ends with the bits of an unbroken one, and a wrong checkpoint is refused."""

import random
import shutil
from pathlib import Path

import h5py
import numpy as np
import outputs
import pytest

SCENE = Path(__file__).with_name("scene.yaml")
FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.fixture(scope="module")
def unbroken(module_fdtd):
    return module_fdtd.run(SCENE)


@pytest.fixture
def out(fdtd, unbroken):
    return shutil.copytree(unbroken, fdtd.folder / "copy")


def refusal(fdtd, out, *flags):
    before = outputs.contents(out)
    done = fdtd("run", SCENE, "--out", out, "--resume", *flags, status=2)
    assert outputs.contents(out) == before
    return done.stderr


def test_a_run_extends_on_other_kernels_and_drops_its_off_schedule_frames(fdtd, unbroken):
    out = fdtd.run(SCENE, "--set", "time.steps=301", "--kernel", "reference")
    assert outputs.datasets(out)["snapshots/step"][-1] == 301
    fdtd.run(SCENE, "--resume", "--set", "time.steps=350", "--backend", "cpu", "--threads", "2", out=out)
    fdtd.run(SCENE, "--resume", "--set", "output.checkpoint.every=1 h", "--set", "output.timings.every=9", out=out)
    outputs.assert_same_results(out, unbroken)
    assert [outputs.report(out)[key] for key in ("first_step", "steps")] == [350, 53]


def test_data_later_than_the_checkpoint_is_dropped(fdtd, unbroken):
    out = fdtd.run(SCENE, "--set", "time.steps=301")
    early = (out / "checkpoint.h5").read_bytes()
    fdtd.run(SCENE, "--resume", "--set", "time.steps=777", out=out)
    (out / "checkpoint.h5").write_bytes(early)
    outputs.assert_same_results(fdtd.run(SCENE, "--resume", out=out), unbroken)
    rows = outputs.table(out / "timings.csv")
    assert np.cumsum([0] + [int(row["steps"]) for row in rows]).tolist() == [int(r["first_step"]) for r in rows] + [403]


def test_resuming_a_finished_run_changes_nothing_even_with_its_results_open(fdtd, out, unbroken):
    with h5py.File(out / "results.h5"):
        fdtd.run(SCENE, "--resume", out=out)
    outputs.assert_same_results(out, unbroken)


def test_until_decayed_ends_a_resumed_run_at_the_same_step(fdtd):
    decay = ["--set", "time.until_decayed=1e-5", "--set", "time.steps=5000"]
    whole = fdtd.run(SCENE, *decay)
    assert 301 < outputs.attributes(whole)["steps"] < 5000
    out = fdtd.run(SCENE, *decay, "--set", "time.steps=301")
    for _ in range(2):
        outputs.assert_same_results(fdtd.run(SCENE, *decay, "--resume", out=out), whole)


@pytest.mark.parametrize(("model", "axes", "component"), [("wave1d", 1, "u"), ("tez", 2, "Hz"), ("maxwell3d", 3, "Ey")])
def test_every_model_resumes(fdtd, model, axes, component):
    scene = {
        "model": model,
        "grid": {"cells": [13, 11, 9][:axes], "spacing": 1},
        "time": {"steps": 21},
        "boundaries": {"all": "periodic", "x": "absorbing" if axes == 1 else {"type": "cpml", "cells": 3}},
        "initial": [{"component": component, "shape": "gaussian", "center": [6, 2, 3][:axes], "width": 3}],
        "output": {"snapshots": {"every": 7}, "checkpoint": {"every": 100}},
        "run": {"precision": "float64"},
    }
    out = fdtd.run(scene, "--set", "time.steps=10", "--kernel", "reference")
    outputs.assert_same_results(fdtd.run(scene, "--resume", out=out), fdtd.run(scene))


def test_without_a_checkpoint_an_unfinished_run_starts_at_step_0_and_says_so(fdtd, out, unbroken):
    (out / "checkpoint.h5").unlink()
    assert "different problem" in refusal(fdtd, out, "--set", "materials.mixed.epsilon=5")
    with h5py.File(out / "results.h5", "r+") as file:
        file.attrs["complete"] = 0
    assert "step 0" in fdtd("run", SCENE, "--out", out, "--resume", "--quiet").stderr
    outputs.assert_same_results(out, unbroken)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("materials.mixed.epsilon=4.001", "materials.mixed"),
        ("run.precision=float64", "precision"),
        ("output.snapshots.every=25", "snapshots"),
        ("time.steps=400", "past this run's last step"),
    ],
)
def test_a_checkpoint_of_another_problem_is_refused_with_the_reason(fdtd, out, change, reason):
    assert reason in refusal(fdtd, out, "--set", change)


def test_damage_anywhere_in_a_checkpoint_is_found(fdtd, out):
    good = (out / "checkpoint.h5").read_bytes()
    places = [0, 40, 300, 512, len(good) - 1, *random.Random(1).sample(range(512, len(good)), 5)]
    flipped = [good[:k] + bytes([good[k] ^ 4]) + good[k + 1 :] for k in places]
    for damaged in [b"", good[: len(good) // 2], good + b"\0", *flipped]:
        (out / "checkpoint.h5").write_bytes(damaged)
        assert "damaged" in refusal(fdtd, out)
    (out / "checkpoint.h5").write_bytes(good.replace(b"format 1", b"format 2", 1))
    assert "format version 2" in refusal(fdtd, out)


def test_a_checkpoint_needs_its_results(fdtd, out):
    shutil.copy(fdtd.run(SCENE, "--set", "time.steps=301") / "results.h5", out)
    assert "before its checkpoint" in refusal(fdtd, out)
    (out / "results.h5").unlink()
    assert "results.h5" in refusal(fdtd, out)


def test_a_stored_result_and_checkpoint_of_format_1_still_open_and_resume(fdtd):
    """Never remake these files: they stand for what users have on their disks."""
    out = shutil.copytree(FORMAT_1, fdtd.folder / "stored")
    config = out / "config.yaml"
    fdtd("compare", out, fdtd.run(config), "--rtol", "1e-9")
    fdtd.run(config, "--resume", "--set", "time.steps=90", out=out)
    assert outputs.report(out)["first_step"] == 45
    fdtd("compare", out, fdtd.run(config, "--set", "time.steps=90"), "--rtol", "1e-9")
