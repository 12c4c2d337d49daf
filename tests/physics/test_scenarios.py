"""Every scenario agrees with its known answer."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "scenarios"))
import harness  # noqa: E402


@pytest.mark.slow
@pytest.mark.parametrize("name", harness.NAMES)
def test_scenario_gives_its_known_answer(name):
    comparisons = harness.compare(name, lambda config, **keys: harness.run_fdtd(config, "--threads", "1", **keys))
    assert comparisons
    for comparison in comparisons:
        assert comparison.error <= comparison.tolerance, comparison.quantity
