"""The mode source and the mode monitor, on a slab of index 2 in vacuum."""

import numpy as np
import pytest
from optics_scenes import FREQUENCIES, INF, PULSE, C, monitor, pulse_spectrum, read, scene

K = 2 * np.pi * np.array(FREQUENCIES) / C
LINES = {"behind": -0.9, "near": -0.31, "far": 0.813}


def slab(model, axis=0, direction=1, mode=0, length=4.2, **keys):
    def place(along, across):
        return [along, across] if axis == 0 else [across, along]

    source = {"type": "mode", "center": place(-0.609 * direction, 0), "size": place(0, length), "waveform": PULSE}
    ports = [monitor(name, "mode", place(x * direction, 0), place(0, length), modes=2) for name, x in LINES.items()]
    return scene(
        model,
        place(110, 110),
        place(0.025, 0.05),
        28,
        boundaries={"all": {"type": "cpml", "cells": 12}},
        materials={"core": {"index": 2}},
        geometry=[{"shape": "box", "min": place(-INF, -0.26), "max": place(INF, 0.26), "material": "core"}],
        sources=[source | {"mode": mode, "direction": place(direction, 0), "amplitude": 3}],
        monitors=ports,
    ) | keys  # fmt: skip


@pytest.mark.parametrize(
    ("model", "axis", "direction", "mode"), [("tmz", 0, 1, 0), ("tmz", 1, -1, 1), ("tez", 0, -1, 1), ("tez", 1, 1, 0)]
)
def test_a_straight_guide_passes_one_mode_one_way(fdtd, model, axis, direction, mode):
    found = read(fdtd.run(slab(model, axis, direction, mode)))
    onward, back = ("forward", "backward")[::direction]
    near, far = found[f"near/{onward}"][:, mode], found[f"far/{onward}"][:, mode]
    wave_number = K * found["far/effective_index"][:, mode]

    assert far / near == pytest.approx(np.exp(1j * wave_number * (0.813 + 0.31)), abs=2e-4)
    launched = 3 * pulse_spectrum() * np.exp(1j * wave_number * (0.609 - 0.31))
    assert near[1] / launched[1] == pytest.approx(1, abs=2e-4)
    assert np.abs(near[1]) ** 2 / found["near/flux"][1] == pytest.approx(direction, rel=2e-4)
    assert np.abs(found[f"behind/{back}"][1, mode] / near[1]) < 1e-3
    assert np.abs(found[f"far/{onward}"][:, 1 - mode] / far).max() < 1e-6


@pytest.mark.parametrize(
    ("model", "walls", "half_waves"),
    [
        ("tmz", "pec", [1, 2]),
        ("tmz", "pmc", [0, 1]),
        ("tez", "pec", [0, 1]),
        ("tez", "pmc", [1, 2]),
        ("tez", "periodic", [0, 2]),
    ],
)
def test_a_guide_between_walls_has_the_closed_form_modes(fdtd, model, walls, half_waves):
    config = slab(model, length=3, geometry=[], boundaries={"x": {"type": "cpml", "cells": 15}, "y": walls})
    config["grid"] |= {"cells": [110, 30], "spacing": [0.025, 0.1], "origin": [-1.375, -1.5]}
    found = read(fdtd.run(config))
    exact = np.sqrt(1 - (np.pi * np.array(half_waves) / 3 / K[:, None]) ** 2)
    assert found["far/effective_index"] == pytest.approx(exact, abs=5e-4)
    assert np.abs(found["far/forward"][1, 0] / (3 * pulse_spectrum()[1])) == pytest.approx(1, abs=2e-4)


def test_a_mode_that_is_not_guided_is_refused(fdtd):
    assert "2 guided modes" in fdtd("check", fdtd.write(slab("tmz", mode=2)), status=2).stderr


def test_a_port_across_an_absorber_is_refused(fdtd):
    config = slab("tmz", materials={"core": {"index": 2, "conductivity": 0.1}})
    assert "loss tangent" in fdtd("check", fdtd.write(config), status=2).stderr


def test_a_line_that_cuts_the_mode_off_gets_a_warning(fdtd):
    def warnings(length):
        return fdtd("run", fdtd.write(slab("tmz", length=length)), "--set", "time.duration=1 ns").stderr

    assert "mode 1 lies beyond the ends" in warnings(1.4)
    assert "beyond the ends" not in warnings(4.2)
