import numpy as np
from harness import Comparison, Run
from scipy.constants import c
from scipy.special import hankel1

KNOWN_ANSWER = "Rayleigh-Sommerfeld integral"
PICTURED = ("Ez", 3)
K, DISTANCE, SEPARATION, WIDTH = 2 * np.pi * 10e9 / c, 0.225, 0.09, 0.008


def compare(run: Run) -> list[Comparison]:
    intensity = np.abs(run("config.yaml")["monitors/wall/Ez"].ravel()) ** 2
    y = np.linspace(-0.195, 0.195, len(intensity))

    # Gauss-Chebyshev points and weights for the field sqrt(1 - s^2) across each narrow slit.
    angle = np.pi * np.arange(1, 9) / 9
    points = np.add.outer([-SEPARATION / 2, SEPARATION / 2], WIDTH / 2 * np.cos(angle))
    r = np.hypot(DISTANCE, y[:, None, None] - points)
    known = np.abs(np.sum(np.sin(angle) ** 2 * hankel1(1, K * r) / r, axis=(1, 2))) ** 2
    return [Comparison("fringes", "y (mm)", y * 1e3, intensity / intensity.max(), known / known.max(), 0.02, "peak")]
