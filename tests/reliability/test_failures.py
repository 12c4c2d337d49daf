"""Signals, kills, full disks and divergence leave readable results and a way on."""

import os
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import outputs
import pytest

SCENE = Path(__file__).with_name("scene.yaml")
ENDLESS = ["--set", "time.steps=1e9", "--threads", "1"]
unsanitized = pytest.mark.skipif("FDTD_SANITIZED" in os.environ, reason="the sanitizers change memory and time")

BOX = """
model: tmz
grid: {cells: [60, 50], spacing: 1 mm}
time: {steps: 600}
initial: [{component: Ez, shape: gaussian, center: [22 mm, 19 mm], width: 12 mm}]
monitors: [{name: rx, type: probe, center: [15 mm, 9 mm]}]
"""


@pytest.fixture
def start(fdtd):
    """Starts a run into out/, waits until it has results, and leaves no process behind."""
    processes = []

    def start(config, *flags):
        processes.append(fdtd.start("run", fdtd.write(config), "--out", "out", *flags))
        outputs.wait_for((fdtd.folder / "out/results.h5").exists, processes[-1])
        return processes[-1], fdtd.folder / "out"

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def the_error(stderr):
    errors = [line for line in stderr.splitlines() if not line.startswith(("info: ", "warning: "))]
    assert len(errors) == 1 and errors[0].startswith("error: "), stderr
    return errors[0]


def assert_sound_up_to_steps(out, whole, every):
    """All that the attribute `steps` covers equals the datasets `whole` of an unbroken run."""
    with h5py.File(out / "results.h5") as file:
        steps = file.attrs["steps"]
        for path in ("snapshots/step", "snapshots/Ez", "snapshots/Hy", "monitors/rx/Ez"):
            count = steps + 1 if path.startswith("monitors") else steps // every + 1
            np.testing.assert_array_equal(file[path][:count], whole[path][:count], err_msg=path)
    if (out / "fields.pvd").exists():
        frames = outputs.frames(out)
        assert all(path.exists() for _, path in frames)
        np.testing.assert_array_equal(outputs.image(frames[-1][1])[1]["Ez"][0], whole["snapshots/Ez"][len(frames) - 1])
    return steps


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_the_run_with_a_checkpoint(fdtd, start, number, status):
    process, out = start(BOX, *ENDLESS, "--set", "output.snapshots.every=5000")
    time.sleep(0.03)
    process.send_signal(number)
    process.send_signal(number)
    assert "--resume" in process.communicate(timeout=10)[1] and process.returncode == status
    root = outputs.attributes(out)
    assert root["complete"] == 0 and len(outputs.datasets(out)["monitors/rx/Ez"]) == root["steps"] + 1

    flags = ["--set", f"time.steps={root['steps'] + 33}", "--set", "output.snapshots.every=5000", "--threads", "1"]
    outputs.assert_same_results(fdtd.run(BOX, *flags, "--resume", out=out), fdtd.run(BOX, *flags))
    assert outputs.report(out)["first_step"] == root["steps"]


def test_after_a_kill_at_any_moment_the_results_open_and_the_run_resumes(fdtd):
    """FDTD_KILLS sets the number of kills. They fall in fresh and in resumed runs."""
    flags = ["--set", "output.snapshots.every=5", "--set", "output.checkpoint.every=46", "--threads", "1"]
    unbroken = fdtd.run(SCENE, *flags)
    whole, seconds = outputs.datasets(unbroken), outputs.report(unbroken)["seconds"]["total"]
    chance = random.Random(7)
    kills = int(os.environ.get("FDTD_KILLS", 20))
    while kills > 0:
        out = fdtd.folder / f"killed{kills}"
        for attempt in range(5):
            process = fdtd.start("run", SCENE, "--out", out, "--resume", *flags)
            outputs.wait_for((out / ".fdtd-lock").exists, process)
            time.sleep(chance.uniform(0, seconds / 2))
            process.kill()
            stderr = process.communicate()[1]
            assert process.returncode in (0, -signal.SIGKILL), stderr
            kills -= process.returncode != 0 or attempt == 0
            if (out / "results.h5").exists():
                assert_sound_up_to_steps(out, whole, 5)
        outputs.assert_same_results(fdtd.run(SCENE, "--resume", *flags, out=out), unbroken)
        assert not list(out.glob("*.partial"))


def test_two_runs_cannot_share_a_folder_and_a_reader_disturbs_nothing(fdtd, start):
    process, out = start(BOX, *ENDLESS)
    for flags in ([], ["--overwrite"], ["--resume"]):
        assert "in use by another run" in fdtd("run", fdtd.write(BOX), "--out", out, *flags, status=2).stderr
    with h5py.File(out / "results.h5") as file:
        assert file.attrs["complete"] == 0
        time.sleep(0.15)
        process.terminate()
        assert process.wait(timeout=10) == 143
    assert np.isfinite(outputs.datasets(out)["monitors/rx/Ez"]).all()


def test_a_file_size_limit_ends_the_run_cleanly_and_it_resumes(fdtd):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    flags = ["--set", "output.snapshots.every=10", "--set", "output.checkpoint.every=50"]
    unbroken, out = fdtd.run(BOX, *flags), fdtd.folder / "out"
    error = the_error(fdtd("run", fdtd.write(BOX), "--out", out, *flags, status=1, preexec_fn=limit).stderr)
    assert "results.h5" in error and "limit" in error
    assert 100 < assert_sound_up_to_steps(out, outputs.datasets(unbroken), 10) < 600
    outputs.assert_same_results(fdtd.run(BOX, *flags, "--resume", out=out), unbroken)


def on_own_disk(fdtd, options, *flags):
    """Runs BOX on a private tmpfs, and copies what it left there to out/."""
    (fdtd.folder / "disk").mkdir()
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*mount, "mount -t tmpfs tmpfs disk"], cwd=fdtd.folder, capture_output=True).returncode != 0:
        pytest.skip("this system allows no private mounts")
    script = f'mount -t tmpfs -o {options} tmpfs disk && "$@"; status=$?; cp -r disk out; exit $status'
    run = [fdtd.path, "run", fdtd.write(BOX), "--out", "disk", *flags]
    return subprocess.run([*mount, script, "sh", *run], cwd=fdtd.folder, capture_output=True, text=True)


@pytest.mark.parametrize("size", ["700k", "1500k"])
def test_a_full_disk_ends_the_run_cleanly_and_it_resumes(fdtd, size):
    flags = ["--set", "output.snapshots.every=10", "--set", "output.checkpoint.every=50"]
    done, out, unbroken = on_own_disk(fdtd, f"size={size}", *flags), fdtd.folder / "out", fdtd.run(BOX, *flags)
    assert done.returncode == 1 and "no space left" in the_error(done.stderr)
    assert 0 < assert_sound_up_to_steps(out, outputs.datasets(unbroken), 10) < 600
    assert outputs.attributes(out)["complete"] == 0
    outputs.assert_same_results(fdtd.run(BOX, *flags, "--resume", out=out), unbroken)


def test_an_unwritable_folder_gives_one_message(fdtd):
    config = fdtd.write(BOX)
    assert "is a file" in the_error(fdtd("run", config, "--out", config, status=2).stderr)
    assert "cannot write" in the_error(fdtd("run", config, "--out", config / "below", status=1).stderr)
    done = on_own_disk(fdtd, "ro")
    assert done.returncode == 1 and "Read-only" in the_error(done.stderr)


@unsanitized
def test_a_lack_of_memory_gives_one_message(fdtd):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    flags = ["--backend", "cpu", "--set", "grid.cells=[12000,12000]"]
    assert "memory" in the_error(fdtd("run", fdtd.write(BOX), *flags, status=2, preexec_fn=limit).stderr)
    assert not (fdtd.folder / "out").exists()


@unsanitized
def test_no_limit_on_memory_aborts_a_run(fdtd):
    """From the least address space in which the program starts, up through meshing, threads and writing."""
    scene = BOX.replace("[60, 50]", "[500, 400]").replace("600", "2") + "materials: {glass: {epsilon: 2}}\n"
    config = fdtd.write(scene + "geometry: [{shape: circle, center: [0.2, 0.2], radius: 0.1, material: glass}]")

    def run_within(megabytes, *arguments):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

        return fdtd(*arguments, status=None, preexec_fn=limit)

    least = next(size for size in range(10, 2000, 10) if run_within(size, "schema").returncode == 0)
    failures = 0
    for size in range(least, least + 400, 2):
        done = run_within(size, "run", config, "--overwrite", "--backend", "cpu", "--threads", "2")
        if done.returncode == 0:
            break
        failures += 1
        assert done.returncode in (1, 2) and re.search("^error: .*memory", done.stderr, re.MULTILINE), done.stderr
    assert failures > 0 and done.returncode == 0


def test_divergence_names_the_first_bad_step_and_place_and_keeps_the_steps_before(fdtd):
    (fdtd.folder / "spike.csv").write_text("time,value\n0,0\n2e-10,0\n2.1e-10,1e38\n1,1e38\n")
    source = "{type: current, component: Ez, center: [40 mm, 30 mm], waveform: {type: samples, file: spike.csv}}"
    config = fdtd.write(BOX + f"sources: [{source}]\noutput: {{snapshots: {{every: 20}}}}")
    error = the_error(fdtd("run", config, "--out", "out", status=1).stderr)
    out = fdtd.folder / "out"
    root, data = outputs.attributes(out), outputs.datasets(out)

    first_driven = int(2e-10 / root["dt"] + 0.5) + 1
    assert f"at step {first_driven}:" in error and "(0.04, 0.03) m" in error and "too large for float32" in error
    assert (root["steps"], root["complete"]) == (first_driven - 1, 0)
    assert all(np.isfinite(values).all() for values in data.values())
    assert len(data["snapshots/step"]) == len(outputs.frames(out)) == len(list(out.glob("*.vti"))) == 5


def peak_memory(fdtd, config, *flags):
    """In bytes, from the process's own high-water mark, which unlike `wait4` leaves out that of its parent."""
    process = fdtd.start("run", fdtd.write(config), "--overwrite", "--backend", "cpu", "--threads", "1", *flags)
    peak = 0
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1]) * 1024
        time.sleep(0.002)
    assert process.returncode == 0, process.communicate()[1]
    process.communicate()
    return peak


@unsanitized
def test_a_long_run_takes_no_more_memory(fdtd):
    scene = BOX.replace("[60, 50], spacing: 1 mm", "[8, 6], spacing: 6 mm")
    short, long = (peak_memory(fdtd, scene, "--set", f"time.steps={steps}") for steps in (150_000, 650_000))
    assert long - short < 8e6  # the probe's samples alone take 16 MB more


@unsanitized
def test_check_predicts_memory_and_a_checkpoint_takes_no_copy_of_the_fields(fdtd):
    flags = ["--set", "grid.cells=[2400,2400]", "--set", "time.steps=2", "--set", "output.checkpoint.every=9"]
    predicted = re.search(r"([\d.]+) MB on the host", fdtd("check", fdtd.write(BOX), "--backend", "cpu", *flags).stdout)
    used = peak_memory(fdtd, BOX, *flags) - peak_memory(fdtd, BOX, "--set", "time.steps=5000")
    assert float(predicted[1]) * 1e6 == pytest.approx(used, rel=0.15)
