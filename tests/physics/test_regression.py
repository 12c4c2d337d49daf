"""Stored inputs give the stored bits. regression/remake.py remakes both."""

from pathlib import Path

import numpy as np
import pytest
from lattice import COMPONENTS, Outcome

STORED = Path(__file__).with_name("regression")


@pytest.mark.parametrize("model", COMPONENTS)
@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize("kernel", ["reference", "auto"])
def test_fields_equal_the_stored_ones(fdtd, model, precision, kernel):
    fields = Outcome(fdtd.run(STORED / f"{model}.yaml", "--kernel", kernel, "--precision", precision)).fields
    with np.load(STORED / f"{model}.npz") as stored:
        for name, values in fields.items():
            assert np.abs(values).max() > 0
            np.testing.assert_array_equal(values, stored[f"{precision}_{name}"], err_msg=name)
