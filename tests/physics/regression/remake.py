#!/usr/bin/env python3
"""Remakes the stored inputs, and the fields that cpu/reference computes from them.

Run it only after a change that is meant to alter results, once the other physics tests pass.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER.parent))
from lattice import Outcome, random_fields, save_fields  # noqa: E402

PROGRAM = Path(os.environ.get("FDTD_PROGRAM", FOLDER.parents[2] / "build" / "fdtd"))

for path in sorted(FOLDER.glob("*.yaml")):
    config = yaml.safe_load(path.read_text())
    initial = random_fields(config["model"], config["grid"]["cells"])
    save_fields(path.with_suffix(".h5"), {name: values.astype(np.float32) for name, values in initial.items()})
    fields = {}
    for precision in ("float32", "float64"):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "out"
            flags = ["--backend", "cpu", "--kernel", "reference", "--precision", precision, "--quiet"]
            subprocess.run([PROGRAM, "run", path, "--out", out, *flags], check=True, capture_output=True)
            fields |= {f"{precision}_{name}": values for name, values in Outcome(out).fields.items()}
    np.savez_compressed(path.with_suffix(".npz"), **fields)
