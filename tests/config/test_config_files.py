"""Configs and the files that they name, through the real program."""

import json
import os
import re
import subprocess

import h5py
import jsonschema
import numpy as np
import pytest
import yaml

unsanitized = pytest.mark.skipif("FDTD_SANITIZED" in os.environ, reason="sanitizers change time and memory")

SCENE = {
    "model": "tmz",
    "grid": {"cells": [12, 8], "spacing": 0.1},
    "time": {"steps": 20},
    "output": {"snapshots": {"every": 20, "formats": ["hdf5"]}},
    "run": {"backend": "cpu", "precision": "float64", "threads": 1},
}
HEADER = "model: tmz\ngrid: {cells: 64, spacing: 1}\ntime: {steps: 1}\n"


def stored(folder, path):
    with h5py.File(folder / "results.h5") as results:
        return results[path][()]


def save(path, **arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)


def measured_check(fdtd, config):
    """The exit status, stderr, processor seconds and peak bytes of `fdtd check`."""
    # A child of this process would start with this process's peak, so GNU time stands between them.
    usage = fdtd.folder / "usage"
    command = ["/usr/bin/time", "-q", "-f", "%U %S %M", "-o", usage, fdtd.path, "check", fdtd.write(config)]
    result = subprocess.run(command, capture_output=True, text=True)
    user, system, kibibytes = map(float, usage.read_text().split())
    return result.returncode, result.stderr, user + system, kibibytes * 1024


@pytest.fixture
def scene_with_files(fdtd):
    """A config that names a table, a field and a map, in a folder other than the working directory."""
    folder = fdtd.folder / "mes scènes"
    folder.mkdir()
    (folder / "pulse.csv").write_text("time (ns);value\n0;0\n1,5;1\n3;0\n")
    save(folder / "data.h5", Ez=np.arange(9.0 * 13).reshape(9, 13), epsilon=[[2.0, 3.0, 4.0], [5.0, 6.0, 7.0]])
    waveform = {"type": "samples", "file": "pulse.csv"}
    config = SCENE | {
        "geometry": [{"shape": "map", "file": "data.h5"}],
        "initial": [{"component": "Ez", "file": "data.h5", "dataset": "/Ez"}],
        "sources": [{"type": "current", "component": "Ez", "center": [0.33, 0.41], "waveform": waveform}],
    }
    return fdtd.write(config, "mes scènes/scene.yaml")


def test_arrays_from_files_keep_their_orientation(fdtd, scene_with_files):
    out = fdtd.run(scene_with_files)
    assert stored(out, "materials/epsilon")[2::4, 2::4] == pytest.approx(np.array([[2, 3, 4], [5, 6, 7]]))
    assert np.array_equal(stored(out, "snapshots/Ez")[0, 1:-1, 1:-1], np.arange(9 * 13).reshape(9, 13)[1:-1, 1:-1])


def test_the_resolved_config_repeats_the_run_from_another_folder(fdtd, scene_with_files):
    first = fdtd.run(scene_with_files, "--set", "sources.0.amplitude=3 mA")
    with h5py.File(first / "results.h5") as results:
        resolved = results.attrs["config"]
    assert yaml.safe_load(resolved)["sources"][0]["amplitude"] == 3e-3
    jsonschema.validate(yaml.safe_load(resolved), json.loads(fdtd("schema").stdout))
    fdtd("compare", first, fdtd.run(resolved))


def test_a_changed_input_file_is_another_problem(fdtd, scene_with_files):
    flags = ("--out", "out", "--set", "output.checkpoint.every=10")
    fdtd("run", scene_with_files, *flags)
    (scene_with_files.parent / "pulse.csv").write_text("0,0\n1.5e-9,1\n3e-9,0\n")
    fdtd("run", scene_with_files, *flags, "--resume", "--set", "time.steps=30")
    (scene_with_files.parent / "pulse.csv").write_text("0,0\n1.5e-9,2\n3e-9,0\n")
    assert "sources.0.waveform.file" in fdtd("run", scene_with_files, *flags, "--resume", status=2).stderr


def test_only_a_complete_run_can_be_subtracted(fdtd):
    monitor = {"name": "a", "type": "flux", "center": [0.6, 0.4], "size": [0, 0.4], "frequencies": [1e8]}
    first = fdtd.run(SCENE | {"monitors": [monitor]})
    second = fdtd.write(SCENE | {"monitors": [monitor | {"subtract": first.name}]})
    fdtd("check", second)
    with h5py.File(first / "results.h5", "r+") as results:
        results.attrs["complete"] = 0
    assert "not complete" in fdtd("check", second, status=2).stderr


def test_a_subtracted_run_needs_the_same_excitation_in_any_spelling(fdtd):
    pulse = {"type": "gaussian", "frequency": 299792458 / 3, "width": 4e-9}
    first = {"type": "current", "component": "Ez", "center": [0.3, 0.4], "size": [0, 0.2], "waveform": pulse}
    second = first | {"center": [0.2, 0.4]}
    monitor = {"name": "a", "type": "flux", "center": [0.6, 0.4], "size": [0, 0.4], "frequencies": [1e8]}
    empty = fdtd.run(SCENE | {"sources": [first, second], "monitors": [monitor]})

    def check(sources, *flags, status=2):
        config = SCENE | {"sources": sources, "monitors": [monitor | {"subtract": empty.name}]}
        return fdtd("check", fdtd.write(config), *flags, status=status).stderr

    waveform = {"type": "gaussian", "wavelength": 3, "width": "4 ns"}
    respelled = {"type": "current", "component": "Ez", "min": [0.3, 0.3], "max": [0.3, 0.5], "waveform": waveform}
    check([second, respelled], status=0)
    wider = check([first, second], "--set", "sources.1.waveform.width=4.2 ns")
    assert "monitors.0.subtract" in wider and "sources.1.waveform.width was 4.0e-09 and is now 4.2e-09" in wider
    assert "sources.0.amplitude was 1 and is now 2" in check([first | {"amplitude": 2}, second])
    assert "sources.1 is gone" in check([first])
    bump = "initial.0={component: Ez, shape: gaussian, center: [0.5, 0.4], width: 0.3}"
    assert "initial.0 is new" in check([first, second], "--set", bump)

    with h5py.File(empty / "results.h5", "r+") as results:
        del results["monitors/a/fields"]
    assert "fields: false" in check([first, second])


def test_a_column_of_a_table_is_that_waveform(fdtd, scene_with_files):
    clean = fdtd.run(scene_with_files)
    (scene_with_files.parent / "pulse.csv").write_text("t/ns first second\n0 0 0\n1.5 7 1\n3 0 0\n")
    assert "column" in fdtd("check", scene_with_files, status=2).stderr
    for column in ("second", 2):
        fdtd("compare", clean, fdtd.run(scene_with_files, "--set", f"sources.0.waveform.column={column}"))


@pytest.mark.parametrize("cells", [[12, 8], [8, 8], [5, 4, 3]])
def test_arrays_from_matlab_and_packed_ones_are_the_clean_ones(fdtd, cells):
    epsilon = np.random.default_rng(1).integers(4, 40, cells[::-1]) / 4
    field = np.random.default_rng(2).integers(0, 9, np.add(cells, [1, 1, 0][: len(cells)])[::-1]) / 4
    config = SCENE | {
        "model": "tmz" if len(cells) == 2 else "maxwell3d",
        "grid": {"cells": cells, "spacing": 0.1},
        "geometry": [{"shape": "map", "file": "data.h5"}],
        "initial": [{"component": "Ez", "file": "data.h5"}],
    }

    def run(epsilon, field, **attributes):
        with h5py.File(fdtd.folder / "data.h5", "w", userblock_size=512) as file:
            for name, values in {"epsilon": epsilon, "Ez": field}.items():
                file.create_dataset(name, data=values).attrs.update(attributes)
        return fdtd.run(config)

    clean = run(epsilon, field)
    fdtd("compare", clean, run(epsilon.T, field.T, MATLAB_class=np.bytes_("double")))
    if cells[0] != cells[1]:
        fdtd("compare", clean, run(epsilon.T, field, MATLAB_class=np.bytes_("double")))
    packed = [(4 * (values - 3)).astype("int16") for values in (epsilon, field)]
    fdtd("compare", clean, run(*packed, scale_factor=[0.25], add_offset=3, _FillValue=-99))


@pytest.mark.parametrize(
    ("options", "attributes", "cause"),
    [
        ({"compression": "lzf"}, {}, "filter 32000 (lzf), which fdtd lacks; save it with gzip"),
        ({}, {"scale_factor": "0.5"}, "scale_factor is not one number"),
        ({}, {"add_offset": 2, "_FillValue": 1}, "it has gaps"),
    ],
)
def test_a_map_that_cannot_be_unpacked_is_refused_with_the_cause(fdtd, options, attributes, cause):
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file.create_dataset("epsilon", data=np.ones((20, 20)), **options).attrs.update(attributes)
    config = fdtd.write(SCENE | {"geometry": [{"shape": "map", "file": "map.h5"}]})
    assert cause in fdtd("check", config, status=2).stderr


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"Ez": np.zeros((13, 9))}, "has the shape [13, 9], but a snapshot of Ez on this grid has [9, 13]"),
        ({"Ez": np.full((9, 13), np.nan)}, "NaN"),
        ({"Ez": np.zeros((9, 13), complex)}, "complex"),
        ({"epsilon": np.zeros((2, 2))}, "must be positive"),
        ({"epsilon": np.ones(4)}, "store a 2D array"),
    ],
)
def test_unusable_arrays_are_refused(fdtd, scene_with_files, arrays, cause):
    save(scene_with_files.parent / "data.h5", **{"Ez": np.ones((9, 13)), "epsilon": np.ones((2, 2))} | arrays)
    assert cause in fdtd("run", scene_with_files, status=2).stderr
    assert not (fdtd.folder / "out").exists()


@pytest.mark.parametrize("model", ["tmz", "tez"])
@pytest.mark.parametrize(
    "material",
    [
        {"epsilon": 0.1},
        {"epsilon": 4, "mu": 0.2},
        {"poles": [{"type": "drude", "frequency": "2 PHz"}]},
        {"epsilon": 9, "poles": [{"type": "drude", "frequency": "4 PHz"}]},
        {"epsilon": 2, "poles": [{"type": "lorentz", "delta_epsilon": 3, "frequency": "5 PHz"}]},
    ],
)
def test_the_default_time_step_is_stable(fdtd, model, material):
    component = "Ez" if model == "tmz" else "Hz"
    config = SCENE | {
        "model": model,
        "grid": {"cells": [24, 20], "spacing": "100 nm"},
        "time": {"steps": 3000},
        "materials": {"odd": material},
        "geometry": [{"shape": "circle", "center": ["1.13 um", "0.96 um"], "radius": "0.67 um", "material": "odd"}],
        "initial": [{"component": component, "shape": "gaussian", "center": ["0.5 um", "1 um"], "width": "80 nm"}],
        "output": {"snapshots": {"every": 3000, "formats": ["hdf5"]}},
    }
    assert 1e-3 < np.abs(stored(fdtd.run(config), f"snapshots/{component}")[-1]).max() < 3


def test_the_schema_accepts_the_examples_and_refuses_mistakes(fdtd):
    schema = json.loads(fdtd("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for folder in ("configs", "scenarios", "tests/fuzz/seeds"):
        for path in (fdtd.repository / folder).rglob("*.yaml"):
            validator.validate(yaml.safe_load(path.read_text()))
    for mistake in (
        {"grdi": {}},
        {"model": "tm"},
        {"time": {"steps": 0}},
        {"geometry": [{"shape": "circle", "center": [0, 0], "material": "pec"}]},
        {"monitors": [{"name": "a", "type": "energy", "center": [0, 0]}]},
    ):
        assert not validator.is_valid(SCENE | mistake)


def test_the_reference_names_every_key(fdtd):
    def keys(node):
        children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
        own = set(node.get("properties", [])) if isinstance(node, dict) else set()
        return own.union(*map(keys, children))

    quoted = " ".join(re.findall(r"`([^`\n]+)`", (fdtd.repository / "docs" / "config.md").read_text()))
    assert keys(json.loads(fdtd("schema").stdout)) - set(re.findall(r"\w+", quoted)) == set()


def test_the_examples_draw_no_warning(fdtd):
    for path in (fdtd.repository / "configs").glob("*.yaml"):
        process = fdtd("check", path)
        assert "warning:" not in process.stdout + process.stderr


PAST_A_LIMIT = {
    "size": (lambda: HEADER + "# padding\n" * 4_000_000, "32 MiB"),
    "brackets": (lambda: HEADER + "x-a: " + "[" * 5_000_000, "nesting"),
    "dashes": (lambda: HEADER + "x-a:\n" + "- " * 1_000_000, "nesting"),
    "values": (lambda: HEADER + "x-a: [" + "0," * 15_000_000 + "]", "too many values"),
    "aliases": (
        lambda: HEADER + "x-0: &a0 [0]\n" + "".join(f"x-{k + 1}: &a{k + 1} [{f'*a{k},' * 9}]\n" for k in range(20)),
        "too many values",
    ),
    "shapes": (
        lambda: HEADER + "geometry:\n" + "- {shape: circle, center: 0, radius: 1, material: pec}\n" * 500_001,
        "limit",
    ),
}


@unsanitized
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_the_refusal_is_cheap(fdtd, limit):
    text, cause = PAST_A_LIMIT[limit]
    status, errors, seconds, peak = measured_check(fdtd, text())
    assert status == 2
    assert cause in errors
    assert seconds < 1
    assert peak < 200e6


@unsanitized
def test_reading_is_linear_in_shapes_and_materials(fdtd):
    def seconds(count):
        materials = "".join(f"  m{k}: {{epsilon: {2 + k / count}}}\n" for k in range(count))
        shapes = "".join(
            f"  - {{shape: circle, center: [{k % 64}, {k // 640}], radius: 1, material: m{k}}}\n" for k in range(count)
        )
        status, _, used, _ = measured_check(fdtd, f"{HEADER}materials:\n{materials}geometry:\n{shapes}")
        assert status == 0
        return used

    assert seconds(20_000) < 20 * seconds(2_000)  # a quadratic reader would take 100 times as long
