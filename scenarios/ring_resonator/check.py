import numpy as np
from harness import Comparison, Run, strongest_modes
from scipy.constants import c
from scipy.optimize import newton
from scipy.special import h1vp, hankel1, jv, jvp, yv, yvp

KNOWN_ANSWER = "roots of the Bessel matching condition"
PICTURED = ("Ez", 3)
INDEX, INNER, OUTER = 3.4, 1.0, 2.0  # radii in µm


def mismatch(k: complex, m: int) -> complex:
    """Zero where J and Y in the ring join both J in the hole and an outgoing wave outside."""
    rows = []
    for radius, wave, slope in ((INNER, jv, jvp), (OUTER, hankel1, h1vp)):
        x, ratio = INDEX * k * radius, slope(m, k * radius) / wave(m, k * radius)
        rows.append([INDEX * jvp(m, x) - ratio * jv(m, x), INDEX * yvp(m, x) - ratio * yv(m, x)])
    return complex(np.linalg.det(rows))


def compare(run: Run) -> list[Comparison]:
    m = np.array([3, 4, 5])
    k = np.array([newton(mismatch, 0.2 + 0.18 * order + 0j, args=(order,)) for order in m])
    known_f, known_q = c * k.real * 1e6 / (2 * np.pi), -k.real / (2 * k.imag)

    results = run("config.yaml")
    modes = strongest_modes(results, "modes", known_f)
    f, q = results["monitors/modes/frequency"][modes], results["monitors/modes/q"][modes]
    return [
        Comparison("frequency (THz)", "periods around the ring", m, f / 1e12, known_f / 1e12, 0.0012),
        Comparison("Q", "frequency (THz)", known_f / 1e12, q, known_q, 0.03),
    ]
