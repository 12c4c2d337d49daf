"""The tables of `bench` and `run --speedup`, and the errors of `--block`."""

import os
import re

import outputs
import pytest

BOX = {
    "model": "tmz",
    "grid": {"cells": 40, "size": 1},
    "time": {"steps": 30},
    "initial": [{"component": "Ez", "shape": "gaussian", "center": [0.4, 0.5], "width": 0.2}],
}
NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


def table(text):
    """The cells of each row, by kernel and heading."""
    rows = [re.split(r"  +", line) for line in text.splitlines()]
    headings = next(row for row in rows if row[:2] == ["kernel", "seconds"])
    return {row[0]: dict(zip([*headings, "note"], row)) for row in rows if row[0].startswith("cpu/")}


def test_a_run_and_a_bench_give_each_row_its_own_speedup(fdtd):
    config = fdtd.write(BOX)
    ran = table(fdtd("run", config, "--speedup", "--out", "out", env=NO_GPU).stdout)
    benched = table(fdtd("bench", config, env=NO_GPU).stdout)
    assert ran["cpu/blocked"].pop("note") == "(this run)"
    assert ran["cpu/blocked"].keys() == benched["cpu/blocked"].keys()
    for rows in (ran, benched):
        ratio = float(rows["cpu/reference"]["seconds"]) / float(rows["cpu/blocked"]["seconds"])
        assert float(rows["cpu/blocked"]["over cpu/reference"][:-1]) == pytest.approx(ratio, rel=0.01)
        assert rows["cpu/reference"]["over cpu/reference"] == "1x"
    stored = outputs.report(fdtd.folder / "out")["speedup"]["cpu/reference"]
    assert float(ran["cpu/blocked"]["over cpu/reference"][:-1]) == pytest.approx(stored, rel=0.01)


@pytest.mark.parametrize(
    ("command", "reasons"),
    [
        (["run", "--speedup"], {"cuda/global": "needs a usable GPU"}),
        (["bench"], {"cuda/global": "needs a usable GPU"}),
        (["bench", "--backend=cpu"], {"cuda/global": "--backend cpu"}),
        (["bench", "--kernel=blocked"], {"cpu/reference": "--kernel blocked", "cuda/global": "--kernel blocked"}),
    ],
)
def test_an_empty_column_says_why(fdtd, command, reasons):
    printed = fdtd(*command, fdtd.write(BOX), env=NO_GPU).stdout
    notes = dict(re.findall(r"^'over (\S+)' is empty: (.*)", printed, re.MULTILINE))
    assert notes.keys() == reasons.keys()
    for baseline, reason in reasons.items():
        assert reason in notes[baseline]
        assert table(printed)["cpu/blocked"][f"over {baseline}"] == "-"


@pytest.mark.parametrize(
    ("shapes", "named"),
    [
        *((bad, f"'{bad}' is not a shape") for bad in ("128", "32x", "x8", "0x8", "32x-8", "1.5x8", "8x8x8", "{}x1")),
        ("32x8,", "'' is not a shape"),
        ("32x8,64x32", "64x32 is too many threads; CUDA allows 1024"),
        ("65536x65536", "too many threads"),
        ("99999999999999999999x1", "too many threads"),
        ("32x8,128x2,32x8", "32x8 is given twice"),
        (",".join(f"{x}x1" for x in range(1, 66)), "the limit is 64"),
        ("32x32,1024x1", "needs a usable GPU"),
    ],
)
def test_a_bad_block_is_refused(fdtd, shapes, named):
    done = fdtd("bench", "--sizes=16", "--block", shapes, status=2, env=NO_GPU)
    assert "--block" in done.stderr and named in done.stderr and done.stdout == ""


@pytest.mark.parametrize("flag", ["--backend cpu", "--kernel blocked"])
def test_a_block_that_no_timed_kernel_takes_is_refused(fdtd, flag):
    assert f"{flag} leaves out" in fdtd("bench", "--sizes=16", "--block=32x8", *flag.split(), status=2).stderr
