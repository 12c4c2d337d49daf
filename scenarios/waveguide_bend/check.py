import numpy as np
from harness import Comparison, Run
from scipy.constants import c

KNOWN_ANSWER = "mode matching, 100 modes"
PICTURED = ("Ez", 2)
WIDTH = 22.86e-3


def transmittance(f: float) -> float:
    """The unknowns are the modes' amplitudes on the corner's two open sides, where the field's slope is continuous."""
    n = np.arange(1, 101)
    across = n * np.pi  # wavenumbers, in units of 1 / WIDTH
    decay = -1j * np.sqrt((2 * np.pi * f * WIDTH / c) ** 2 - across**2 + 0j)
    own_side = np.diag(decay * (1 + 1 / np.tanh(decay)))
    other_side = -2 * np.outer(across * (-1.0) ** n, across * (-1.0) ** n) / np.add.outer(across**2, decay**2)
    drive = np.where(n == 1, 2 * decay, 0)
    even, odd = (np.linalg.solve(own_side + sign * other_side, drive)[0] for sign in (1, -1))
    return float(abs(even - odd) ** 2 / 4)


def compare(run: Run) -> list[Comparison]:
    bend, straight = run("config.yaml"), run("straight.yaml")
    f = bend["monitors/out/frequency"]
    computed = bend["monitors/out/flux"] / straight["monitors/out/flux"]
    known = np.array([transmittance(one) for one in f])
    return [Comparison("transmittance", "frequency (GHz)", f / 1e9, computed, known, 0.015, "peak")]
