#!/usr/bin/env python3
"""Times Meep on a scene: meep_rate.py CONFIG [SPACING NX NY NZ].

Each line of input is a number of steps. It takes them, and prints the cell updates in a second of CPU time.
"""

import sys
import time
from pathlib import Path

import meep as mp
import numpy as np
import yaml
from scipy.constants import c
from with_meep import Config, Translation, in_si, listed


def report_rates(config: Config) -> None:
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
            f = listed(monitor["frequencies"]) if "frequencies" in monitor else c / listed(monitor["wavelengths"])
            simulation.add_flux(f * scene.tick, *scene.faces(monitor, mp.FluxRegion))
    simulation.init_sim()
    for _ in range(2):  # the first steps allocate
        simulation.fields.step()
    for steps in map(int, sys.stdin):
        start = time.process_time()
        for _ in range(steps):
            simulation.fields.step()
        print("rate", float(np.prod(scene.cells)) * steps / (time.process_time() - start), flush=True)


if __name__ == "__main__":
    mp.verbosity(0)
    scene_config = in_si(yaml.safe_load(Path(sys.argv[1]).read_text()))
    if len(sys.argv) > 2:
        scene_config["grid"] |= {"spacing": float(sys.argv[2]), "cells": [int(n) for n in sys.argv[3:]]}
    report_rates(scene_config)
