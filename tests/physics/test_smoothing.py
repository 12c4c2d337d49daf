"""Cells that metals and dispersive dielectrics cut, against closed forms."""

import h5py
import numpy as np
import pytest
from lattice import C, solve
from scipy.optimize import brentq
from scipy.special import h1vp, hankel1, jv, jvp, spherical_jn, spherical_yn

SILICON = {"epsilon": 7.987, "poles": [{"type": "lorentz", "delta_epsilon": 3.688, "frequency": 625.8e12}]}
OXIDE = {"epsilon": 1.35, "poles": [{"type": "lorentz", "delta_epsilon": 0.73, "frequency": 2500e12}]}
SILVER = {"epsilon": 4, "poles": [{"type": "drude", "frequency": 2200e12, "damping": 15e12}]}
GOLD = {
    "epsilon": 5.4,
    "poles": [
        {"type": "drude", "frequency": 2110e12, "damping": 17e12},
        {"type": "lorentz", "delta_epsilon": 0.6, "frequency": 640e12, "damping": 110e12},
        {"type": "lorentz", "delta_epsilon": 1.3, "frequency": 780e12, "damping": 230e12},
    ],
}
F = np.linspace(400e12, 700e12, 7)
RADIUS = 40e-9


def permittivity(material, f):
    total = material["epsilon"] + 0j
    for pole in material.get("poles", []):
        spring = pole["frequency"] ** 2 * (pole["type"] == "lorentz")
        friction = 1j * f * pole.get("damping", 0)
        total = total + pole.get("delta_epsilon", 1) * pole["frequency"] ** 2 / (spring - f**2 - friction)
    return total


def cross_sections(fdtd, model, material, smoothing=True):
    """Of scattering and of absorption, for a wire or a sphere."""
    axes = 2 if model == "tez" else 3
    wave = {"type": "plane_wave", "center": 0, "size": 110e-9, "direction": [1, 0, 0][:axes]}
    wave |= {"waveform": {"type": "gaussian", "frequency": 550e12, "width": 2e-15}}
    config = {
        "model": model,
        "grid": {"cells": 44, "spacing": 5e-9, "origin": [-110e-9] * axes},
        "time": {"duration": 40e-15},
        "boundaries": {"all": {"type": "cpml", "cells": 8}},
        "materials": {"metal": material},
        "geometry": [{"shape": "circle" if axes == 2 else "sphere", "center": [1e-9] * axes, "radius": RADIUS}],
        "smoothing": smoothing,
        "sources": [wave | ({"polarization": [0, 1, 0]} if axes == 3 else {})],
        "monitors": [
            {"name": name, "type": "flux", "center": 0, "size": size, "frequencies": F.tolist()}
            for name, size in (("outer", 130e-9), ("inner", 95e-9))
        ],
    }
    config["geometry"][0]["material"] = "metal"
    with h5py.File(fdtd.run(config, "--threads", 1) / "results.h5") as file:
        outer, inner = file["monitors/outer"], file["monitors/inner"]
        return np.array([outer["flux"][:], -inner["flux"][:]]) / outer["incident"][:]


def mie_wire(material):
    k, m, n = 2 * np.pi * F / C, np.sqrt(permittivity(material, F)), np.arange(-6, 7)[:, None]
    x = k * RADIUS
    inner = jvp(n, m * x) / jv(n, m * x) / m
    a = (jvp(n, x) - inner * jv(n, x)) / (h1vp(n, x) - inner * hankel1(n, x))
    return 4 / k * np.array([np.abs(a) ** 2, a.real - np.abs(a) ** 2]).sum(axis=1)


def mie_sphere(material):
    k, m, n = 2 * np.pi * F / C, np.sqrt(permittivity(material, F)), np.arange(1, 6)[:, None]

    def riccati(bessel, z):
        return np.array([z * bessel(n, z), bessel(n, z) + z * bessel(n, z, derivative=True)])

    psi, inside = riccati(spherical_jn, k * RADIUS), riccati(spherical_jn, m * k * RADIUS)
    xi = psi + 1j * riccati(spherical_yn, k * RADIUS)
    slopes = np.array([1 / m, m])[:, None] * inside[1] / inside[0]
    ab = (psi[1] - slopes * psi[0]) / (xi[1] - slopes * xi[0])
    return 2 * np.pi / k**2 * ((2 * n + 1) * np.array([np.abs(ab) ** 2, ab.real - np.abs(ab) ** 2])).sum(axis=(1, 2))


@pytest.mark.parametrize(("model", "material", "mie"), [("tez", SILVER, mie_wire), ("maxwell3d", GOLD, mie_sphere)])
def test_a_round_metal_is_no_worse_than_its_staircase(fdtd, model, material, mie):
    smoothed, staircase = (
        np.abs(np.log(cross_sections(fdtd, model, material, smoothing) / mie(material))).mean(axis=1)
        for smoothing in (True, False)
    )
    assert (smoothed <= staircase + 1e-6).all()
    assert smoothed.max() < 0.35  # a regression bound


def guided_frequency(fdtd, model, period, spacing, layer, materials, expected, smoothing=True):
    """Where a wave of one period, guided by a layer that starts at y = layer[0], rings."""
    place = {"component": "Hz" if model == "tez" else "Ez", "center": [0, layer[0] + 40e-9]}
    config = {
        "model": model,
        "grid": {"size": [period, 2e-6], "spacing": spacing, "origin": [0, -1e-6]},
        "time": {"duration": 60 / expected},
        "boundaries": {"x": "periodic", "y": {"type": "cpml", "cells": 8}},
        "materials": dict(zip(("layer", "around"), materials)),
        "background": "around",
        "geometry": [{"shape": "box", "min": [-1, layer[0]], "max": [1, layer[1]], "material": "layer"}],
        "smoothing": smoothing,
        "sources": [place | {"type": "current"}],
        "monitors": [place | {"name": "ring", "type": "resonances", "band": [0.9 * expected, 1.1 * expected]}],
    }
    config["sources"][0]["waveform"] = {"type": "gaussian", "frequency": expected, "width": 2 / expected}
    found = solve(fdtd, config).monitors["ring"]
    return found["frequency"][np.argmax(found["q"])]


@pytest.mark.parametrize(("model", "period"), [("tmz", 560e-9), ("tez", 760e-9)])
def test_a_dispersive_slab_guides_as_truly_as_a_constant_one(fdtd, model, period):
    def exact_index(f, materials):
        core, cladding = (permittivity(material, f).real for material in materials)
        ratio = 1 if model == "tmz" else core / cladding

        def mismatch(n):
            inside, outside = np.sqrt(core - n * n), np.sqrt(n * n - cladding)
            return 2 * np.pi * f / C * inside * 110e-9 - np.arctan(ratio * outside / inside)

        return brentq(mismatch, np.sqrt(cladding) + 1e-9, np.sqrt(core) - 1e-9)

    def error(spacing, materials):
        layer = 0.3 * spacing, 0.3 * spacing + 220e-9
        f = guided_frequency(fdtd, model, period, spacing, layer, materials, expected)
        return C / f / period / exact_index(f, materials) - 1

    dispersive = SILICON, OXIDE
    expected = brentq(lambda f: C / f / period - exact_index(f, dispersive), 150e12, 250e12)
    constant = [{"epsilon": float(permittivity(material, expected).real)} for material in dispersive]
    coarse, fine = error(20e-9, dispersive), error(10e-9, dispersive)
    assert coarse == pytest.approx(error(20e-9, constant), abs=2e-4)
    assert coarse / fine == pytest.approx(4, rel=0.15)


def test_high_contrast_stays_stable_at_the_longest_step(fdtd):
    dense = {"epsilon": 1, "poles": [{"type": "lorentz", "delta_epsilon": 99, "frequency": 900e12}]}
    lossless_metal = {"poles": [{"type": "drude", "frequency": 2200e12}]}
    config = {
        "model": "tez",
        "grid": {"cells": [24, 20], "spacing": 20e-9},
        "time": {"steps": 200_000, "courant": 1},
        "materials": {"dense": dense, "metal": lossless_metal, "oxide": OXIDE},
        "geometry": [
            {"shape": "box", "min": [-1, -1], "max": [1, 167e-9], "material": "oxide"},
            {"shape": "circle", "center": [153e-9, 190e-9], "radius": 111e-9, "material": "dense"},
            {"shape": "box", "min": [243e-9, 95e-9], "max": [407e-9, 288e-9], "material": "metal"},
        ],
        "sources": [{"type": "current", "component": "Hz", "center": [70e-9, 330e-9]}],
        "monitors": [{"name": "energy", "type": "energy", "every": 2000}],
    }
    config["sources"][0]["waveform"] = {"type": "gaussian", "frequency": 193e12, "width": 8e-15}
    energy = solve(fdtd, config).monitors["energy"]["energy"][5:]
    assert energy[0] > 0
    assert np.ptp(energy) < 1e-8 * energy[0]
