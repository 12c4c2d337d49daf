"""The ParaView script, in the real ParaView that $FDTD_PVBATCH names (see docs/paraview.md)."""

import os
import subprocess

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.skipif("FDTD_PVBATCH" not in os.environ, reason="FDTD_PVBATCH does not name a pvbatch")


@pytest.mark.parametrize("spacing", [0.05, 1e-9])
@pytest.mark.parametrize("model, cells", [("wave1d", [200]), ("tmz", [120, 80]), ("maxwell3d", [48, 40, 32])])
def test_the_script_renders_a_run(fdtd, model, cells, spacing):
    centre = [spacing * n / 2 for n in cells]
    block = {"center": [1.4 * centre[0], *centre[1:]], "size": [0.5 * x for x in centre]}
    component, medium = ("u", {"speed": 1.5e8}) if model == "wave1d" else ("Ez", {"epsilon": 4})
    config = {
        "model": model,
        "grid": {"cells": cells, "spacing": spacing},
        "time": {"steps": cells[0] // 2 + 16},
        "materials": {"slow": medium},
        "geometry": [{"shape": "box", "material": "slow", **block}],
        "initial": [{"component": component, "shape": "gaussian", "center": centre, "width": 3 * spacing}],
        "output": {"snapshots": {"every": 4}},
    }
    folder = fdtd.run(config)
    display = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]
    script = fdtd.repository / "scripts/paraview_view.py"
    process = subprocess.run([*display, os.environ["FDTD_PVBATCH"], script, folder], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    assert f"of {len(list(folder.glob('*.vti')))} frames" in process.stdout

    pixels = np.asarray(Image.open(folder / "paraview.png").convert("RGB"), dtype=int)[:, :1000]  # without the bar
    red, _, blue = np.moveaxis(pixels, -1, 0)
    assert (abs(red - blue) > 60).sum() > 1000  # the field shows
    assert (pixels.max(axis=-1) < 30).mean() < 0.03  # and no plane is black
