#!/usr/bin/env python3
"""Prints the cell updates a second that Meep takes on a scene: meep_rate.py CONFIG STEPS [CELLS SPACING]."""

import sys
import time
from pathlib import Path

import meep as mp
import numpy as np
import yaml
from with_meep import Config, Translation, in_si, listed


def rate(config: Config, steps: int) -> float:
    grid = config["grid"]
    grid.setdefault("spacing", grid.get("size", [0])[0] / grid["cells"][0])
    # Meep allocates only the fields that something drives.
    pulse = {"type": "ricker", "frequency": 1e7 / grid["spacing"]}
    if "sources" not in config:
        config["sources"] = [{"type": "current", **config["initial"][0], "waveform": pulse}]

    scene = Translation(config)
    simulation = scene.simulation()
    simulation.eps_averaging = False  # it changes only the time that meshing takes, which is not counted
    for monitor in config.get("monitors", []):
        if monitor["type"] == "flux":
            simulation.add_flux(listed(monitor["frequencies"]) * scene.tick, *scene.faces(monitor, mp.FluxRegion))
    simulation.init_sim()
    for _ in range(2):  # the first steps allocate
        simulation.fields.step()
    start = time.perf_counter()
    for _ in range(steps):
        simulation.fields.step()
    return float(np.prod(scene.cells)) * steps / (time.perf_counter() - start)


if __name__ == "__main__":
    mp.verbosity(0)
    scene_config = in_si(yaml.safe_load(Path(sys.argv[1]).read_text()))
    if len(sys.argv) > 3:
        axes = len(scene_config["grid"]["cells"])
        scene_config["grid"] |= {"cells": [int(sys.argv[3])] * axes, "spacing": float(sys.argv[4])}
    print("rate", rate(scene_config, int(sys.argv[2])))
