"""Runs a scenario's config in Meep, on the same grid and time step, and returns what results.h5 would hold.

It knows only the keys that the scenarios use. Meep's unit of length is one cell, and its origin the grid's centre.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import meep as mp
import numpy as np
import yaml
from harness import Array, Results
from scipy.constants import c, epsilon_0, mu_0

Config = dict[str, Any]
PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3, "c": 1e-2, "": 1, "G": 1e9, "M": 1e6, "T": 1e12}
IMPEDANCE = mu_0 * c


def in_si(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: in_si(value) for key, value in node.items()}
    if isinstance(node, list):
        return [in_si(value) for value in node]
    if isinstance(node, str) and " " in node:
        number, unit = node.split()
        return float(number) * (
            np.pi / 180 if unit == "deg" else PREFIXES[unit.removesuffix("Hz" if "Hz" in unit else unit[-1])]
        )
    return node


def listed(values: Any) -> Array:
    return np.linspace(values["min"], values["max"], values["count"]) if isinstance(values, dict) else np.array(values)


def signal(waveform: Config) -> tuple[Callable[[Any], Any], float]:
    """s(t) and the time at which it ends."""
    f = waveform["frequency"]
    if waveform["type"] == "ricker":
        delay = np.sqrt(2) / f
        return lambda t: (1 - 2 * (a := (np.pi * f * (t - delay)) ** 2)) * np.exp(-a), 2 * delay
    width, phase = waveform["width"], waveform.get("phase", 0)
    return lambda t: np.exp(-((t / width - 5) ** 2)) * np.cos(2 * np.pi * f * (t - 5 * width) + phase), 10 * width


class Translation:
    def __init__(self, config: Config) -> None:
        self.config, grid = config, config["grid"]
        self.dx = grid["spacing"]
        self.tick = self.dx / c  # Meep's unit of time
        self.cells = np.array(grid.get("cells") or np.round(np.array(grid["size"]) / self.dx), dtype=float)
        self.centre = np.array(grid.get("origin", 0)) + self.cells * self.dx / 2
        self.n = len(self.cells)

    def point(self, position: Any) -> Any:
        return mp.Vector3(*np.clip((position - self.centre) / self.dx, -self.cells, self.cells))

    def place(self, item: Config) -> Config:
        if "min" in item:
            low, high = self.point(item["min"]), self.point(item["max"])
            return {"center": (low + high) / 2, "size": high - low}
        return {"center": self.point(item["center"]), "size": mp.Vector3(*item.get("size", [])) / self.dx}

    def medium(self, name: str) -> Any:
        if name == "pec":
            return mp.metal
        material = self.config.get("materials", {}).get(name, {})
        epsilon = material.get("epsilon", material.get("index", 1) ** 2)
        poles = []
        for pole in material.get("poles", []):
            if pole["type"] == "debye":
                raise NotImplementedError("no Debye pole")
            kind = mp.DrudeSusceptibility if pole["type"] == "drude" else mp.LorentzianSusceptibility
            f, damping = pole["frequency"] * self.tick, pole.get("damping", 0) * self.tick
            poles.append(kind(frequency=f, gamma=damping, sigma=pole.get("delta_epsilon", 1)))
        loss = material.get("conductivity", 0) * self.tick / (epsilon_0 * epsilon)
        return mp.Medium(epsilon=epsilon, D_conductivity=loss, E_susceptibilities=poles)

    def shape(self, shape: Config) -> Any:
        material = self.medium(shape["material"])
        if shape["shape"] == "polygon":
            bottom, top = shape["z"]
            vertices = [self.point([*vertex, bottom]) for vertex in shape["vertices"]]
            return mp.Prism(vertices, (top - bottom) / self.dx, material=material)
        place = self.place(shape)
        if shape["shape"] == "cylinder":  # along z
            height = shape["height"] / self.dx
            return mp.Cylinder(shape["radius"] / self.dx, height=height, center=place["center"], material=material)
        if shape["shape"] != "box":
            return mp.Sphere(shape["radius"] / self.dx, center=place["center"], material=material)
        # Samples on a metal's surface are metal, as they are in fdtd.
        margin = 1e-6 if shape["material"] == "pec" else -1e-6
        size = [place["size"][axis] + margin if axis < self.n else mp.inf for axis in range(3)]
        return mp.Block(size, center=place["center"], material=material)

    def source(self, source: Config) -> Any:
        s, end = signal(source["waveform"])
        if source["type"] == "plane_wave":  # along +x: a sheet across the whole grid
            component, amplitude = mp.Ez if self.n == 3 else mp.Ey, 2
            place = {"center": mp.Vector3(self.point(source["min"]).x), "size": mp.Vector3(0, *self.cells[1:])}
        else:
            component, place = getattr(mp, source["component"]), self.place(source)
            deltas = sum(place["size"][axis] == 0 for axis in range(self.n))
            amplitude = source.get("amplitude", 1) * IMPEDANCE * self.dx ** (1 - deltas)
        # A sheet stays plane inside Meep's PML only if it is "integrated". Dividing by `incident` undoes the change.
        integrated = source["type"] == "plane_wave"
        waveform = mp.CustomSource(
            lambda t: complex(s(t * self.tick)), end_time=end / self.tick, is_integrated=integrated
        )
        return mp.Source(waveform, component, amplitude=amplitude, **place)

    def simulation(self) -> Any:
        walls, layers, periodic = self.config.get("boundaries", {}), [], False
        for axis, letter in enumerate("xyz"[: self.n]):
            for side, end in ((mp.Low, "min"), (mp.High, "max")):
                wall = walls.get(f"{letter}_{end}", walls.get(letter, walls.get("all", "pec")))
                periodic |= wall == "periodic"
                if wall == "cpml" or isinstance(wall, dict):
                    layers.append(mp.PML(10 if wall == "cpml" else wall["cells"], axis, side))
        return mp.Simulation(
            mp.Vector3(*self.cells),
            resolution=1,
            Courant=0.99 / np.sqrt(self.n),
            boundary_layers=layers,
            k_point=mp.Vector3() if periodic else False,
            default_material=self.medium(self.config.get("background", "vacuum")),
            geometry=[self.shape(shape) for shape in self.config.get("geometry", [])],
            sources=[self.source(source) for source in self.config["sources"]],
        )

    def faces(self, monitor: Config, region: Any) -> list[Any]:
        centre, size = self.place(monitor).values()
        if any(size[axis] == 0 for axis in range(self.n)):
            return [region(centre, size)]
        normals = [mp.Vector3(*np.eye(3)[axis]) * size[axis] for axis in range(self.n)]
        return [region(centre + v * side / 2, size - v, weight=side) for v in normals for side in (1, -1)]


class Run:
    """One run. Meep has no total-field box, so a plane wave's run subtracts the fields of an `empty` one."""

    def __init__(self, config: Config, empty: "Run | None" = None) -> None:
        self.scene, self.empty = Translation(config), empty
        self.simulation = self.scene.simulation()
        self.spectrum_unit = np.sqrt(2 * np.pi) * self.scene.tick
        self.power_unit = self.spectrum_unit**2 * self.scene.dx ** (self.scene.n - 1) / IMPEDANCE
        self.steppers: list[Any] = []
        self.handles = {monitor["name"]: self.attach(monitor) for monitor in config["monitors"]}
        self.simulation.run(*self.steppers, until=config["time"]["duration"] / self.scene.tick)

    def attach(self, monitor: Config) -> Any:
        scene, simulation = self.scene, self.simulation
        if monitor["type"] == "resonances":
            low, high = np.array(monitor["band"]) * scene.tick
            fit = mp.Harminv(
                getattr(mp, monitor["component"]), scene.point(monitor["center"]), (low + high) / 2, high - low
            )
            fit.spectral_density = 0.3  # with the default, 1.1, the fit loses some of the cavity's modes
            self.steppers.append(mp.after_sources(fit))
            return fit
        f = listed(monitor["frequencies"]) * scene.tick
        if monitor["type"] == "dft":
            centre, size = scene.place(monitor).values()
            padding = mp.Vector3(*[1.5] * scene.n)
            return simulation.add_dft_fields([mp.Ez], f, yee_grid=True, center=centre, size=size + padding)
        if monitor["type"] == "flux":
            handle = simulation.add_flux(f, *scene.faces(monitor, mp.FluxRegion))
            get, subtract = "get_flux_data", simulation.load_minus_flux_data
        else:
            handle = simulation.add_near2far(f, *scene.faces(monitor, mp.Near2FarRegion))
            get, subtract = "get_near2far_data", simulation.load_minus_near2far_data
        if self.empty:
            subtract(handle, getattr(self.empty.simulation, get)(self.empty.handles[monitor["name"]]))
        return handle

    def far_field(self, monitor: Config, handle: Any) -> Array:
        if self.scene.n == 2:
            directions = [(np.cos(a), np.sin(a)) for a in listed(monitor["angles"])]
        else:
            phi = monitor["phi"][0]
            directions = [
                (np.sin(a) * np.cos(phi), np.sin(a) * np.sin(phi), np.cos(a)) for a in listed(monitor["theta"])
            ]
        r = 1e6
        fields = np.array([self.simulation.get_farfield(handle, mp.Vector3(*d) * r)[:3] for d in directions])
        return np.sum(np.abs(fields) ** 2, axis=1)[None] * r ** (self.scene.n - 1) * self.power_unit

    def spectra(self, monitor: Config, handle: Any, count: int) -> Array:
        """Of a point or a line that lies on samples. Meep adds one sample on each side of it."""
        inner = (slice(1, -1),) * self.scene.n
        values = np.array([self.simulation.get_dft_array(handle, mp.Ez, i)[inner].ravel() for i in range(count)])
        assert values.shape[1] == round(max(monitor["size"]) / self.scene.dx) + 1
        return values[:, None] * self.spectrum_unit

    def datasets(self, monitor: Config) -> Results:
        handle = self.handles[monitor["name"]]
        if monitor["type"] == "resonances":
            f, q, amplitude = np.array([(mode.freq, mode.Q, abs(mode.amp)) for mode in handle.modes]).T
            return {"frequency": f / self.scene.tick, "q": q, "amplitude": amplitude}
        f = listed(monitor["frequencies"])
        if monitor["type"] == "dft":
            return {"frequency": f, "Ez": self.spectra(monitor, handle, len(f))}
        if monitor["type"] == "flux":
            return {"frequency": f, "flux": np.array(mp.get_fluxes(handle)) * self.power_unit}
        return {"frequency": f, "intensity": self.far_field(monitor, handle)}


def unfolded(config: Config) -> Config:
    """A scene whose lower y and z walls are mirrors, with its other three quarters."""
    length, *across = config["grid"]["size"]
    grid = config["grid"] | {"size": [length, *(2 * a for a in across)], "origin": [0, *(-a for a in across)]}
    return config | {"grid": grid, "boundaries": {"x": "periodic", "all": "cpml"}}


def run_meep(path: Path, **replaced: Any) -> Results:
    mp.verbosity(0)
    config = in_si(yaml.safe_load(path.read_text())) | replaced
    if config.get("boundaries", {}).get("z_min") == "pmc":
        config = unfolded(config)
    spectral = [monitor for monitor in config["monitors"] if monitor["type"] in ("flux", "far_field")]

    empty, incident = None, {}
    if config["sources"][0]["type"] == "plane_wave":
        n, side = len(spectral[0]["size"]), 10 * config["grid"]["spacing"]
        patches = [m | {"name": m["name"] + " patch", "type": "flux", "size": [0] + [side] * (n - 1)} for m in spectral]
        empty = Run(config | {"geometry": [], "monitors": spectral + patches})
        for monitor, patch in zip(spectral, patches):
            incident[f"monitors/{monitor['name']}/incident"] = empty.datasets(patch)["flux"] / side ** (n - 1)

    run = Run(config, empty)
    monitors = config["monitors"]
    return incident | {f"monitors/{m['name']}/{key}": data for m in monitors for key, data in run.datasets(m).items()}
