"""What users see of ranks: one report, one error, and a folder that survives a lost rank."""

import os
import re
import resource
import signal
import subprocess

import outputs
import pytest
from launcher import MPIRUN, errors, has_mpi, process_of_rank

BOX = {
    "model": "tmz",
    "grid": {"cells": [60, 91], "spacing": "1 mm"},
    "time": {"steps": 200},
    "initial": [{"component": "Ez", "shape": "gaussian", "center": ["31 mm", "40 mm"], "width": "15 mm"}],
    "monitors": [{"name": "rx", "type": "probe", "center": ["20 mm", "70 mm"]}],
}
ENDLESS = BOX | {"time": {"steps": 10**9}, "output": {"checkpoint": {"every": 500}}}


def test_one_rank_reports_for_all(fdtd, mpi):
    process = mpi(3)("run", fdtd.write(BOX), "--out", "out", "--speedup", "--backend", "cpu")
    assert process.stdout.count("results ") == process.stderr.count("with 3 ranks") == 1
    report = outputs.report(fdtd.folder / "out")
    assert 0 < report["seconds"]["halo_wait"] < report["seconds"]["stepping"]
    assert report["speedup"]["cpu/reference"] > 0
    # The middle rank sends a row of each of three components to both sides for each step, and some padding.
    assert 1 <= report["halo_bytes"] / (2 * 3 * 61 * 4) < 1.5


def test_check_shows_the_split_and_a_memory_that_falls_with_the_share(fdtd):
    config = fdtd.write(BOX | {"grid": {"cells": [3000, 3999], "spacing": "1 mm"}})
    whole = float(re.search(r"memory +([\d.]+) MB", fdtd("check", config, "--backend=cpu").stdout)[1])
    shown = fdtd("check", config, "--backend=cpu", "--ranks=4").stdout
    rows = re.findall(r"rank (\d) +nodes (\d+) to (\d+) of y; memory ([\d.]+) MB", shown)
    assert [tuple(map(int, row[:3])) for row in rows] == [(k, 1000 * k, 1000 * k + 999) for k in range(4)]
    assert all(0.25 <= float(row[3]) / whole < 0.3 for row in rows)
    assert "use at most 2000 ranks" in fdtd("check", config, "--ranks=2001", status=2).stderr


def test_a_build_without_mpi_refuses_several_ranks(fdtd):
    if has_mpi(fdtd):
        pytest.skip("this build has MPI")
    launched = os.environ | {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "0"}
    assert "built without MPI" in fdtd("run", fdtd.write(BOX), status=2, env=launched).stderr
    assert not (fdtd.folder / "out").exists()


def test_a_plain_run_does_not_start_mpi(fdtd, mpi):
    unusable = os.environ | {"OMPI_MCA_pml": "none_such", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
    fdtd("run", fdtd.write(BOX), "--out", "out", env=unusable)
    assert outputs.report(fdtd.folder / "out")["ranks"] == 1


def test_other_commands_run_once_or_refuse(fdtd, mpi):
    config = fdtd.write(BOX)
    assert mpi(2)("check", config).stdout.count("resolution") == 1
    [error] = errors(mpi(2)("sweep", config, "--vary", "time.steps=1,2", status=2).stderr)
    assert "without mpirun" in error


@pytest.mark.parametrize(
    ("change", "words"), [("time.courant=2", "unstable"), ("grid.cells=[5, 5]", "use at most 3 ranks")]
)
def test_bad_input_gets_one_error_and_no_folder(fdtd, mpi, change, words):
    config = fdtd.write(BOX | {"monitors": []})
    [error] = errors(mpi(4)("run", config, "--set", change, status=2).stderr)
    assert words in error
    assert not (fdtd.folder / "out").exists()


def test_an_error_of_another_rank_ends_all_and_is_shown_once(fdtd, mpi):
    (fdtd.folder / "elsewhere").mkdir()
    command = [fdtd.path, "run", fdtd.write(BOX).name]
    launch = [*MPIRUN, "-n", "1", *command, ":", "-n", "2", "--wdir", fdtd.folder / "elsewhere", *command]
    process = subprocess.run(launch, cwd=fdtd.folder, capture_output=True, text=True, timeout=60)
    [error] = errors(process.stderr)
    assert process.returncode == 2 and re.match(r"error: rank [12]: .*config0.yaml", error)


def test_a_rank_that_runs_out_of_memory_in_a_snapshot_ends_all(fdtd, mpi):
    # Stepping allocates nothing large, so the limit strikes when a frame is next asked for.
    snapshots = {"every": 50, "formats": ["vtk"]}
    config = fdtd.write(
        ENDLESS | {"grid": {"cells": [600, 700], "spacing": "1 mm"}, "output": {"snapshots": snapshots}}
    )
    out = fdtd.folder / "out"
    without_reserve = os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"}
    launcher = mpi(2).start("run", config, "--out", out, "--threads=1", env=without_reserve)
    try:
        outputs.wait_for((out / "fields_00000050.vti").exists, launcher)
        resource.prlimit(process_of_rank(launcher, 1), resource.RLIMIT_AS, (1, 1))
        [error] = errors(launcher.communicate(timeout=20)[1])
    finally:
        launcher.terminate()
    assert launcher.returncode == 1 and "rank 1: out of memory" in error
    assert sorted(out.glob("fields_*")) == [file for _, file in outputs.frames(out)]


def test_divergence_reads_as_on_one_rank(fdtd, mpi):
    (fdtd.folder / "spike.csv").write_text("time,value\n0,0\n2e-10,0\n2.1e-10,1e38\n1,1e38\n")
    waveform = {"type": "samples", "file": "spike.csv"}
    source = {"type": "current", "component": "Ez", "center": ["40 mm", "80 mm"], "waveform": waveform}
    config = fdtd.write(BOX | {"sources": [source], "output": {"snapshots": {"every": 20}}})
    expected = errors(fdtd("run", config, "--out", "one", status=1).stderr)
    assert errors(mpi(3)("run", config, "--out", "three", status=1).stderr) == expected
    fdtd("compare", "one", "three")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, 137)])
def test_a_signal_to_one_rank_ends_all_and_the_run_resumes(fdtd, mpi, number, status):
    config, out = fdtd.write(ENDLESS), fdtd.folder / "out"
    launcher = mpi(3).start("run", config, "--out", out, "--threads=1")
    try:
        outputs.wait_for((out / "checkpoint.h5").exists, launcher)
        os.kill(process_of_rank(launcher, 2), number)
        stderr = launcher.communicate(timeout=20)[1]
    finally:
        launcher.terminate()
    assert launcher.returncode == status
    if number == signal.SIGTERM:
        assert stderr.count("with a checkpoint") == 1

    flags = ["--threads=1", f"--set=time.steps={outputs.attributes(out)['steps'] + 100}"]
    fdtd.run(config, "--resume", *flags, out="out")
    assert outputs.report(out)["first_step"] >= 500
    outputs.assert_same_results(out, fdtd.run(config, *flags))
