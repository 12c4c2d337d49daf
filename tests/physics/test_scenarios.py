"""Every scenario agrees with its known answer, and no scenario or example is warned of."""

import sys
from pathlib import Path

import outputs
import pytest
from warned import check_warnings

REPOSITORY = Path(__file__).resolve().parents[2]
sys.path.append(str(REPOSITORY / "scenarios"))
import harness  # noqa: E402


@pytest.mark.slow
@pytest.mark.parametrize("name", harness.NAMES)
def test_scenario_gives_its_known_answer_without_a_warning(name, capfd):
    comparisons = harness.compare(name, lambda config, **keys: harness.run_fdtd(config, "--threads", "1", **keys))
    assert capfd.readouterr().err == ""
    assert comparisons
    for comparison in comparisons:
        assert comparison.error <= comparison.tolerance, comparison.quantity


def configs_in(*folders):
    paths = sorted(path for folder in folders for path in (REPOSITORY / folder).rglob("*.yaml"))
    return pytest.mark.parametrize("path", paths, ids=[str(path.relative_to(REPOSITORY)) for path in paths])


@configs_in("scenarios", "configs", "benchmarks")
def test_check_warns_of_no_example(fdtd, path):
    assert check_warnings(fdtd, path) == []


@pytest.mark.slow
@configs_in("configs")
def test_an_example_runs_without_a_warning(fdtd, path):
    out = fdtd.run(path, "--set", "output.snapshots=null", "--set", "run.speedup=false", "--backend", "cpu")
    assert outputs.report(out)["warnings"] == []
