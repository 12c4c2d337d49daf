import numpy as np
from harness import Array, Comparison, Run
from scipy.constants import c, mu_0

KNOWN_ANSWER = "Hertz's formulas"
PICTURED = ("Ez", 2, np.s_[:, 26])
IMPEDANCE, DISTANCE = mu_0 * c, 0.15
MOMENT, CARRIER, WIDTH = 1e-3, 0.8e9, 0.7e-9


def moment_spectrum(f: Array) -> Array:
    lobes = [np.exp(-((np.pi * WIDTH * (f + sign * CARRIER)) ** 2)) for sign in (1, -1)]
    return MOMENT * 0.5j * np.sqrt(np.pi) * WIDTH * (lobes[0] - lobes[1]) * np.exp(2j * np.pi * f * 5 * WIDTH)


def compare(run: Run) -> list[Comparison]:
    results = run("config.yaml")
    f = results["monitors/power/frequency"]
    k, moment = 2 * np.pi * f / c, moment_spectrum(f)
    field = results["monitors/spot/Ez"].ravel() / moment
    kr = k * DISTANCE
    known_field = 1j * IMPEDANCE * k / (4 * np.pi * DISTANCE) * (1 + 1j / kr - 1 / kr**2) * np.exp(1j * kr)

    power = results["monitors/power/flux"] / np.abs(moment) ** 2
    known_power = IMPEDANCE * k**2 / (6 * np.pi)

    theta = np.linspace(0, 180, 37)
    pattern = results["monitors/far/intensity"].ravel() / np.abs(moment[-1]) ** 2
    known_pattern = known_power[-1] * 3 / (8 * np.pi) * np.sin(np.radians(theta)) ** 2
    return [
        Comparison("field at 15 cm (Ω/m²)", "frequency (GHz)", f / 1e9, field, known_field, 0.01),
        Comparison("radiated power (Ω/m²)", "frequency (GHz)", f / 1e9, power, known_power, 0.01),
        Comparison("far field (Ω/m²/sr)", "theta (deg)", theta, pattern, known_pattern, 0.015, "peak"),
    ]
