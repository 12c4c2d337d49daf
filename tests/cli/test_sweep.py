import signal

import outputs
import pytest

STRING = """
model: wave1d
grid: {cells: 50, spacing: 1 cm}
time: {steps: 20}
initial: [{component: u, shape: gaussian, center: 20 cm, width: 4 cm}]
monitors: [{name: rx, type: probe, center: 25 cm}]
"""


def sweep(fdtd, *flags, status=0):
    done = fdtd("sweep", fdtd.write(STRING, "string.yaml"), *flags, status=status)
    return done, fdtd.folder / "out/string"


def test_every_combination_gives_what_a_single_run_does(fdtd):
    _, out = sweep(fdtd, "--vary", "initial.0.width=3 cm,5cm", "--vary", "monitors.0.center=[0.1],[0.2],[0.3]")
    rows = outputs.table(out / "sweep.csv")
    assert [(row["initial.0.width"], row["monitors.0.center"], row["status"]) for row in rows] == [
        (width, center, "done") for width in ("3 cm", "5cm") for center in ("[0.1]", "[0.2]", "[0.3]")
    ]
    single = fdtd.run(STRING, "--set", "initial.0.width=5 cm", "--set", "monitors.0.center=0.2")
    outputs.assert_same_results(out / rows[4]["folder"], single)


def test_ranges_move_together(fdtd):
    _, out = sweep(fdtd, "--together", "--vary", "initial.0.center=0.1:0.4:4", "--vary", "monitors.0.center=0:30cm:4")
    rows = outputs.table(out / "sweep.csv")
    assert [row["initial.0.center"] for row in rows] == ["0.1", "0.2", "0.3", "0.4"]
    assert [row["monitors.0.center"] for row in rows] == ["0 cm", "10 cm", "20 cm", "30 cm"]


def test_a_failed_point_stops_no_other_and_a_repeat_skips_the_finished(fdtd):
    done, out = sweep(fdtd, "--vary", "time.courant=1.5,0.5,0.9", status=1)
    rows = outputs.table(out / "sweep.csv")
    assert [row["status"] for row in rows] == ["failed", "done", "done"]
    assert "courant" in rows[0]["message"] and "point_000" in done.stderr

    finished = outputs.contents(out / "point_001")
    done, _ = sweep(fdtd, "--vary", "time.courant=0.7,0.5,0.9")
    assert "2 of them skipped" in done.stdout and outputs.contents(out / "point_001") == finished


def test_other_values_never_pass_for_finished_points(fdtd):
    _, out = sweep(fdtd, "--vary", "time.courant=0.5,0.6,0.7")
    before = outputs.contents(out / "point_001")
    assert "--overwrite" in sweep(fdtd, "--vary", "time.courant=0.5,0.9", status=2)[0].stderr
    assert outputs.contents(out / "point_001") == before
    sweep(fdtd, "--vary", "time.courant=0.5,0.9", "--overwrite")
    assert outputs.contents(out / "point_001") != before and not (out / "point_002").exists()


def test_an_interrupted_sweep_goes_on_from_its_checkpoint(fdtd):
    config, out = fdtd.write(STRING.replace("monitors", "#"), "string.yaml"), fdtd.folder / "out/string"
    process = fdtd.start("sweep", config, "--vary", "time.steps=10,1e9,10")
    outputs.wait_for((out / "point_001/results.h5").exists, process)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert process.returncode == 130
    assert [row["status"] for row in outputs.table(out / "sweep.csv")] == ["done", "pending", "pending"]

    reached = outputs.attributes(out / "point_001")["steps"]
    fdtd("sweep", config, "--vary", f"time.steps=10,{reached + 5},10")
    assert [outputs.report(out / "point_001")[key] for key in ("first_step", "steps")] == [reached, 5]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--vary", "time.stepz=1,2"], "stepz"),
        (["--vary", "time.steps"], "KEY=V1"),
        (["--vary", "time.steps=1,,2"], "missing"),
        (["--vary", "time.steps=1:9"], "COUNT"),
        (["--vary", "time.courant=0.1:0.9:0.1"], "COUNT"),
        (["--vary", "initial.0.width=1cm:20mm:3"], "same unit"),
        (["--vary", "time.steps=1,2", "--vary", "time.steps=3"], "twice"),
        (["--vary", "time.steps=1,2", "--vary", "time.courant=0.5", "--together"], "one length"),
        (["--vary", "time.steps=1:1000:1000", "--vary", "time.courant=0.1:0.9:1000"], "at most"),
    ],
)
def test_a_bad_sweep_writes_nothing(fdtd, flags, named):
    done, out = sweep(fdtd, *flags, status=2)
    assert named in done.stderr and not out.parent.exists()
