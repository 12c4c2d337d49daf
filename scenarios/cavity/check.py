import numpy as np
from harness import Comparison, Run, strongest_modes
from scipy.constants import c

KNOWN_ANSWER = "closed form"
PICTURED = ("Ez", 1, np.s_[7])
SIDES = np.array([0.060, 0.044, 0.028])
HALF_WAVES = np.array([[1, 1, 0], [2, 1, 0], [1, 1, 1], [1, 2, 0], [2, 1, 1]])  # the lowest modes that have an Ez


def compare(run: Run) -> list[Comparison]:
    known = c / 2 * np.linalg.norm(HALF_WAVES / SIDES, axis=1)
    results = run("config.yaml")
    f = results["monitors/modes/frequency"][strongest_modes(results, "modes", known)]
    names = np.array([f"TM{m}{n}{p}" for m, n, p in HALF_WAVES])
    return [Comparison("frequency (GHz)", "mode", names, f / 1e9, known / 1e9, 0.003)]
