"""No rank holds an array as large as the grid, and the results are still those of one rank."""

import os
import re
import sys

import h5py
import numpy as np
import outputs
import pytest
from launcher import errors

pytestmark = pytest.mark.skipif("FDTD_SANITIZED" in os.environ, reason="the sanitizers change memory")

CELLS = [2000, 4000]
DOUBLES = 8 * CELLS[0] * CELLS[1]  # the bytes of one array over the grid
PLAIN = {
    "model": "tmz",
    "grid": {"cells": CELLS, "spacing": 1},
    "time": {"steps": 2},
    "initial": [{"component": "Ez", "shape": "gaussian", "center": [900, 2100], "width": 1500}],
    "monitors": [{"name": "total", "type": "energy", "every": 1}],
    "run": {"backend": "cpu", "threads": 1},
}
SHOW_PEAK = """
import os, resource, subprocess, sys
status = subprocess.call(sys.argv[1:], close_fds=False)
os.write(1, b"peak %d\\n" % resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def peak_memory(mpi, config, *flags, out, count=4):
    """The bytes of the largest rank."""
    ranks = mpi(count)
    ranks.launcher += [sys.executable, "-c", SHOW_PEAK]
    peaks = re.findall(r"peak (\d+)", ranks("run", ranks.write(config), "--out", out, *flags).stdout)
    assert len(peaks) == count
    return 1024 * max(map(int, peaks))


def blotches(shape, seed):
    """Random values from 1 to 4, in blocks of 37 along each axis."""
    coarse = np.random.default_rng(seed).uniform(1, 4, [n // 37 + 1 for n in shape]).astype("f4")
    return coarse[np.ix_(*(np.arange(n) // 37 for n in shape))]


def test_no_rank_holds_the_arrays_of_a_file(fdtd, mpi):
    with h5py.File(fdtd.folder / "arrays.h5", "w") as file:
        file["epsilon"] = blotches(CELLS[::-1], 1)
        file.create_dataset("Ez", data=blotches([n + 1 for n in CELLS[::-1]], 2), chunks=(100, 300), compression="gzip")
    config = PLAIN | {
        "geometry": [{"shape": "map", "file": "arrays.h5"}],
        "initial": [{"component": "Ez", "file": "arrays.h5"}],
    }
    assert peak_memory(mpi, config, out="four") - peak_memory(mpi, PLAIN, out="plain") < 0.5 * DOUBLES
    expected = fdtd.run(config)
    outputs.assert_same_results(fdtd.folder / "four", expected)
    assert outputs.attributes(fdtd.folder / "four")["identity"] == outputs.attributes(expected)["identity"]


def test_no_rank_holds_a_plane_of_a_thin_map(fdtd, mpi):
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file["epsilon"] = np.broadcast_to(np.repeat(np.float32([2, 3, 4]), 1000), (2, 3000, 3000))
    slab = PLAIN | {"model": "maxwell3d", "grid": {"cells": [300, 300, 8], "spacing": 1}, "initial": []}
    with_map = peak_memory(mpi, slab | {"geometry": [{"shape": "map", "file": "map.h5"}]}, out="map")
    assert with_map - peak_memory(mpi, slab, out="plain") < 8 * 3000 * 3000


def test_a_limit_on_each_ranks_memory_is_not_one_on_their_sum(fdtd, mpi):
    ranks = mpi(4)
    ranks.launcher += ["prlimit", f"--as={1300 << 20}"]
    flux = {"name": "out", "type": "flux", "frequencies": [1e7], "center": [50, 50], "size": [0, 10]}
    config = PLAIN | {"grid": {"cells": [8000, 10000], "spacing": 1}, "monitors": [flux], "initial": []}
    assert outputs.report(ranks.run(config))["ranks"] == 4


@pytest.mark.parametrize("layout", [{}, {"chunks": (9, 20, 31), "compression": "gzip"}], ids=["plain", "chunks"])
def test_a_large_3d_map_meshes_across_seams_on_several_threads(fdtd, mpi, layout):
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file.create_dataset("epsilon", data=blotches([131, 101, 97], 3), **layout)
    config = PLAIN | {
        "model": "maxwell3d",
        "grid": {"cells": [40, 37, 53], "spacing": 1},
        "boundaries": {"x": {"type": "cpml", "cells": 4}, "y": "pmc", "z": "periodic"},
        "materials": {"wet": {"conductivity": 1e-3}},
        "geometry": [{"shape": "map", "file": "map.h5", "material": "wet"}],
        "initial": [{"component": "Ez", "shape": "gaussian", "center": [20, 20, 20], "width": 30}],
        "output": {"snapshots": {"every": 2}},
    }
    outputs.assert_same_results(mpi(3).run(config, "--threads=2"), fdtd.run(config))


@pytest.mark.parametrize(("flaw", "words"), [(np.nan, "NaN"), (-1, "the map runs from -1 to 1")])
def test_a_flaw_at_the_end_of_a_large_map_is_refused(fdtd, mpi, flaw, words):
    with h5py.File(fdtd.folder / "map.h5", "w") as file:
        file.create_dataset("epsilon", (1100, 1000), "f4", chunks=True, fillvalue=1)[-1, -1] = flaw
    config = fdtd.write(PLAIN | {"geometry": [{"shape": "map", "file": "map.h5"}]})
    [error] = errors(mpi(2)("run", config, status=2).stderr)
    assert words in error


def test_no_rank_holds_a_dft_monitor_whole_to_save_resume_or_analyse_it(fdtd, mpi):
    field = {"name": "field", "type": "dft", "frequencies": [1e7], "components": ["Ez"], "min": [0, 0], "max": CELLS}
    config = PLAIN | {"monitors": [field], "output": {"checkpoint": {"every": 100}}}
    # A rank keeps its quarter of the sums, and of the samples of a batch of steps.
    shown = fdtd("check", fdtd.write(config), "--ranks=4").stdout + fdtd("check", fdtd.write(PLAIN), "--ranks=4").stdout
    with_dft, without = (float(size) * 1e6 for size in re.findall(r"rank 1 .* ([\d.]+) MB", shown))
    allowed = peak_memory(mpi, PLAIN, out="plain") + with_dft - without + 0.25 * DOUBLES

    assert peak_memory(mpi, config, "--set=time.steps=17", out="four") < allowed
    assert peak_memory(mpi, config, "--set=time.steps=34", "--resume", out="four") < allowed
    outputs.assert_same_results(fdtd.folder / "four", fdtd.run(config, "--set=time.steps=34"))


def test_check_counts_the_band_of_a_surface_that_rank_0_gathers(fdtd, mpi):
    frequencies = {"min": 1e6, "max": 2e7, "count": 500}
    flux = {"name": "out", "type": "flux", "frequencies": frequencies, "min": [50.3, 50.3], "max": [549.3, 549.3]}
    config = PLAIN | {"grid": {"cells": [600, 600], "spacing": 1}, "monitors": [flux]}
    config["initial"] = [PLAIN["initial"][0] | {"center": [300, 300]}]
    shown = fdtd("check", fdtd.write(config), "--ranks=4").stdout
    predicted = float(re.search(r"rank 0 .* ([\d.]+) MB", shown)[1]) * 1e6
    used = peak_memory(mpi, config, out="four") - peak_memory(mpi, config | {"monitors": []}, out="plain")
    assert predicted == pytest.approx(used, rel=0.15)


def test_no_rank_holds_a_current_that_fills_the_grid_whole(fdtd, mpi):
    def driven(rows):
        waveform = {"type": "gaussian", "frequency": 1e7, "width": 1e-8, "delay": 1e-8}
        source = {"type": "current", "component": "Ez", "waveform": waveform, "min": [0, 0], "max": [CELLS[0], rows]}
        return PLAIN | {"sources": [source]}

    # The smaller source covers the first rank's slab and halo, so no rank has more to drive with the larger.
    slab = peak_memory(mpi, driven(CELLS[1] // 8 + 40), out="slab", count=8)
    assert peak_memory(mpi, driven(CELLS[1]), out="all", count=8) - slab < 0.5 * DOUBLES
    outputs.assert_same_results(fdtd.folder / "all", fdtd.run(driven(CELLS[1])))
