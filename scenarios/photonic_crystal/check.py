import numpy as np
from harness import Array, Comparison, Run
from scipy.constants import c
from scipy.linalg import eigvalsh
from scipy.special import j1

KNOWN_ANSWER = "plane-wave expansion"
PICTURED = ("Ez", 2)
PERIOD, CELLS_A_PERIOD = 1e-3, 16
EPSILON, RADIUS, ROWS = 8.9, 0.2, np.array([-4, -3, -2, -1, 1, 2, 3, 4])  # lengths in periods


def guided_frequencies(wavenumbers: Array) -> Array:
    """The first band above the one for each rod, in a supercell 9 rows high. Both are in cycles a period."""
    g = np.add.outer(np.arange(-5, 6), 1j * np.arange(-45, 46) / 9).ravel()  # reciprocal vectors, as x + i y
    g = g[np.abs(g) <= 5]
    between = np.subtract.outer(g, g)
    x = 2 * np.pi * RADIUS * np.abs(between) + 1e-12
    rods = np.pi * RADIUS**2 / 9 * 2 * j1(x) / x * sum(np.cos(2 * np.pi * row * between.imag) for row in ROWS)
    inverse_epsilon = np.linalg.inv(np.eye(len(g)) + (EPSILON - 1) * rods)
    operators = (np.outer(np.abs(k + g), np.abs(k + g)) * inverse_epsilon for k in wavenumbers)
    return np.sqrt([eigvalsh(operator, subset_by_index=[len(ROWS)] * 2)[0] for operator in operators])


def compare(run: Run) -> list[Comparison]:
    results = run("config.yaml")
    f, field = results["monitors/axis/frequency"], results["monitors/axis/Ez"][:, 0]

    # Any mix of a Bloch wave and its echo has E(x - a) + E(x + a) = 2 cos(k a) E(x).
    here = field[:, CELLS_A_PERIOD:-CELLS_A_PERIOD]
    neighbours = field[:, : -2 * CELLS_A_PERIOD] + field[:, 2 * CELLS_A_PERIOD :]
    cosine = np.sum(neighbours * here.conj(), axis=1).real / np.sum(2 * np.abs(here) ** 2, axis=1)
    k = np.arccos(cosine) / (2 * np.pi)
    known = guided_frequencies(k) * c / PERIOD
    return [Comparison("guided frequency (GHz)", "wavenumber (cycles a period)", k, f / 1e9, known / 1e9, 0.001)]
