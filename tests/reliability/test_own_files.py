"""No command deletes or replaces a file that fdtd did not write, or finished results that it cannot better."""

import resource
import shutil
import signal

import h5py
import outputs
import pytest

STRING = """
model: wave1d
grid: {cells: 50, spacing: 1 cm}
time: {steps: 25}
boundaries: {all: absorbing}
initial: [{component: u, shape: gaussian, center: 20 cm, width: 4 cm}]
monitors: [{name: rx, type: probe, center: 25 cm}]
output: {snapshots: {every: 10}}
run: {backend: cpu, threads: 1}
"""
VARY = ["--vary", "time.courant=0.5,0.6"]


@pytest.fixture
def config(fdtd):
    return fdtd.write(STRING)


def refusal(fdtd, *arguments):
    before = outputs.contents(fdtd.folder)
    message = fdtd(*arguments, status=2).stderr
    assert outputs.contents(fdtd.folder) == before
    return message


def write_users_file(path):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file["mine"] = [1, 2]
    else:
        path.write_text("mine\n")


def test_a_preview_replaces_only_a_preview(fdtd, config):
    out = fdtd.run(config, "--set", "output.checkpoint.every=10")
    write_users_file(fdtd.folder / "map.h5")
    for file in (config, "map.h5", out / "results.h5", out / "checkpoint.h5"):
        assert "not an earlier preview" in refusal(fdtd, "check", config, "--preview", file)
    for cells in (50, 60):
        fdtd("check", config, "--preview", "scene.h5", "--set", f"grid.cells={cells}")
    with h5py.File(fdtd.folder / "scene.h5") as file:
        assert file["materials/speed"].shape == (61,)


@pytest.mark.parametrize("name", ["scene.h5", "gaussian_pulse.yaml"])
def test_a_users_file_with_the_name_of_a_draft_stays(fdtd, config, name):
    mine = [fdtd.folder / f"{name}.partial", fdtd.folder / f"{name}.partial.partial"]
    for path in mine:
        write_users_file(path)
    fdtd(*(["check", config, "--preview", name] if name == "scene.h5" else ["init"]))
    assert sorted(fdtd.folder.glob(f"{name}*")) == [fdtd.folder / name, *mine]
    assert [path.read_text() for path in mine] == ["mine\n", "mine\n"]


@pytest.mark.parametrize("after_a_run", [False, True])
@pytest.mark.parametrize(
    "name", ["report.json", "timings.csv", "results.h5", "checkpoint.h5", "fields.pvd", "fields_00000007.vti"]
)
def test_a_run_refuses_a_users_file_under_one_of_its_names(fdtd, config, name, after_a_run):
    if after_a_run:
        fdtd.run(config, out="out")
    write_users_file(fdtd.folder / "out" / name)
    for flags in ([], ["--resume"], ["--overwrite"]):
        assert f"{name} is not a file that fdtd wrote" in refusal(fdtd, "run", config, "--out", "out", *flags)


def test_overwrite_replaces_a_runs_damaged_files_and_leaves_names_that_it_does_not_need(fdtd, config):
    out = fdtd.run(config, "--set", "output.checkpoint.every=10")
    for name in ("results.h5", "checkpoint.h5", "fields_00000010.vti"):
        (out / name).write_bytes(bytes(100))
    write_users_file(out / "sweep.csv")
    outputs.assert_same_results(fdtd.run(config, "--overwrite", out=out), fdtd.run(config))
    assert (out / "sweep.csv").read_text() == "mine\n"
    assert "sweep.csv is not a file" in refusal(fdtd, "sweep", config, *VARY, "--out", out, "--overwrite")


def test_a_sweep_overwrites_only_its_own_points(fdtd, config):
    out, other = fdtd.folder / "sweep", fdtd.run(config)
    fdtd("sweep", config, "--vary", "time.courant=0.1:0.4:4", "--out", out)
    for name in ("point_001_best", "point_900"):
        shutil.copytree(out / "point_001", out / name)
    shutil.rmtree(out / "point_003")
    (out / "point_003").symlink_to(other)
    for name in ("report.json", "results.h5"):
        write_users_file(out / name)

    def users_files():
        folders = [outputs.contents(out / name) for name in ("point_001_best", "point_900", "point_003")]
        return [*folders, (out / "report.json").read_bytes(), (out / "results.h5").read_bytes()]

    before = users_files()
    fdtd("sweep", config, *VARY, "--out", out, "--overwrite")
    assert users_files() == before and not (out / "point_002").exists()
    four = ["--vary", "time.courant=0.1:0.4:4"]
    assert "point_003 is a link" in refusal(fdtd, "sweep", config, *four, "--out", out, "--overwrite")


@pytest.mark.parametrize(
    ("command", "name"), [(["sweep", "--vary", "time.courant=0.99"], "point_000"), (["converge"], "factor_1")]
)
def test_no_run_is_extended_through_a_link(fdtd, config, monkeypatch, command, name):
    monkeypatch.setenv("FDTD_PYTHON", "true")  # a study's pictures take longer than its runs
    out, other = fdtd.folder / "many", fdtd.folder / "other"
    command = [command[0], config, *command[1:], "--out", out]
    fdtd(*command)
    (out / name).rename(other)
    (out / name).symlink_to(other)
    before = outputs.contents(other)
    fdtd(*command)  # which only reads the finished run
    assert f"{name} is a link" in fdtd(*command, "--set", "time.steps=40", status=2).stderr
    assert outputs.contents(other) == before


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("{steps: 25}", "{steps: 25}"),
        ("{steps: 900, until_decayed: 1e-3}", "{steps: 900, until_decayed: 1e-3}"),
        ("{steps: 900, until_decayed: 1e-3}", "{steps: 2000, until_decayed: 1e-3}"),
    ],
)
def test_resuming_a_finished_run_without_a_checkpoint_is_done(fdtd, config, first, again):
    out = fdtd.run(config, "--set", f"time={first}")
    before = outputs.contents(out)
    done = fdtd("run", config, "--out", out, "--resume", "--set", f"time={again}", "--kernel", "reference")
    assert outputs.contents(out) == before
    assert "already complete" in done.stderr and done.stdout.split() == ["results", str(out)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [("time.steps=24", "has only 24"), ("time.until_decayed=0.5", "sooner"), ("grid.cells=60", "grid.cells")],
)
def test_a_finished_run_gives_way_to_no_shorter_or_other_one(fdtd, config, change, cause):
    assert cause in refusal(fdtd, "run", config, "--out", fdtd.run(config), "--resume", "--set", change)


def test_a_longer_run_replaces_a_finished_one(fdtd, config):
    out, longer = fdtd.run(config), fdtd.run(config, "--set", "time.steps=43")
    outputs.assert_same_results(fdtd.run(config, "--resume", "--set", "time.steps=43", out=out), longer)
    assert {path.name for path in out.iterdir()} == {path.name for path in longer.iterdir()}


def test_finished_results_stay_until_the_longer_run_is_complete(fdtd):
    config = fdtd.write(STRING.replace("output", "#").replace("monitors", "#"))
    out = fdtd.run(config)
    before = outputs.contents(out)
    process = fdtd.start("run", config, "--out", out, "--resume", "--set", "time.steps=1e11")
    outputs.wait_for((out / "rerun.partial/results.h5").exists, process)
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=30)
    assert process.returncode == 143 and before.items() <= outputs.contents(out).items()

    reached = outputs.attributes(out / "rerun.partial")["steps"]
    fdtd.run(config, "--resume", "--set", f"time.steps={reached + 30}", out=out)
    assert (outputs.report(out)["first_step"], outputs.attributes(out)["steps"]) == (reached, reached + 30)
    assert not (out / "rerun.partial").exists()


def test_a_sweep_keeps_a_finished_point_that_is_longer(fdtd, config):
    fdtd("sweep", config, "--vary", "time.steps=20,30", "--out", "sweep")
    fdtd("sweep", config, "--vary", "time.steps=25,25", "--out", "sweep", status=1)
    assert [outputs.attributes(fdtd.folder / f"sweep/point_00{k}")["steps"] for k in (0, 1)] == [25, 30]


def test_with_few_file_descriptors_a_run_fails_or_leaves_a_sound_checkpoint(fdtd, config):
    statuses = set()
    for most in range(4, 9):
        flags = ["--out", f"out{most}", "--set", "output.checkpoint.every=10"]

        def limit(most=most):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

        done = fdtd("run", config, *flags, status=None, preexec_fn=limit)
        statuses.add(done.returncode)
        assert done.returncode == 0 or "Too many open files" in done.stderr
        fdtd("run", config, *flags, "--resume", "--set", "time.steps=30")
    assert statuses == {0, 1}
