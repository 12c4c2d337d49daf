"""Ranks judge decay, static fields and growth as one process does."""

import outputs
import pytest
from launcher import errors


@pytest.mark.parametrize("cells", [[40, 36], [200, 30]], ids=["along_y", "along_x"])
def test_a_static_field_ends_the_run_at_the_same_step_with_the_same_spectra(fdtd, mpi, cells):
    pulse = {"type": "gaussian", "width": 0.25e-9}
    config = {
        "model": "tez",
        "grid": {"cells": cells, "spacing": 0.01},
        "time": {"steps": 5000, "until_decayed": 1e-5},
        "boundaries": {"all": "cpml", "y_min": "pmc"},
        "sources": [{"type": "current", "component": "Ey", "center": [0.2, 0.105], "waveform": pulse}],
        "monitors": [{"name": "box", "type": "flux", "min": [0.13, 0], "max": [0.27, 0.18], "frequencies": [1e9]}],
        "run": {"backend": "cpu", "threads": 1},
    }
    expected = fdtd.run(config)
    assert outputs.report(expected)["steps"] < 2000
    outputs.assert_same_results(mpi(3).run(config), expected)


def test_growth_reads_as_on_one_rank(fdtd, mpi):
    config = fdtd.repository / "tests/run/metal_gap.yaml"
    [expected] = errors(fdtd("run", config, "--out", "one", status=1).stderr)
    assert "absorber" in expected
    assert errors(mpi(2)("run", config, "--out", "two", status=1).stderr) == [expected]
