import numpy as np
from harness import Comparison, Run
from scipy.constants import c

KNOWN_ANSWER = "Airy's formula"
PICTURED = ("Ez", 1)
THICKNESS = 200e-9


def compare(run: Run) -> list[Comparison]:
    slab = run("config.yaml")
    incident = run("config.yaml", geometry=[])["monitors/back/flux"]
    f = slab["monitors/back/frequency"] / 1e12

    index = np.sqrt(2.5 - 300**2 / (f**2 + 25j * f) + 0.8 * 350**2 / (350**2 - f**2 - 30j * f))
    face = (1 - index) / (1 + index)
    crossing = np.exp(2j * np.pi * f * 1e12 * index * THICKNESS / c)
    echoes = 1 / (1 - (face * crossing) ** 2)
    known_t = np.abs((1 - face**2) * crossing * echoes) ** 2
    known_r = np.abs(face * (1 - crossing**2) * echoes) ** 2

    t, r = slab["monitors/back/flux"] / incident, 1 - slab["monitors/front/flux"] / incident
    return [
        Comparison("transmittance", "frequency (THz)", f, t, known_t, 0.002, "peak"),
        Comparison("reflectance", "frequency (THz)", f, r, known_r, 0.006, "peak"),
    ]
