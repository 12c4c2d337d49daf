"""Pictures of monitors: of one run, or of the points of a sweep together."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
import xarray as xr
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from fdtd.plot import space
from fdtd.plot.style import DIVERGING, Array, Axes, Unit, literal, new_figure, peak, quantity_label

MAX_LEGEND_ENTRIES = 10
MAX_TICKS = 6
MAX_FREQUENCIES = 3  # of a far field or a field map
MAX_SCAN_SAMPLES = 4000

Curve = Callable[[xr.Dataset], Any]


@dataclass
class Series:
    """One monitor in one run, or in each point of a sweep over `keys`."""

    runs: list[xr.Dataset]
    labels: list[str] = field(default_factory=list)
    keys: str = ""
    materials: xr.Dataset = field(default_factory=xr.Dataset)

    def unit(self, axis: str, base: str) -> Unit:
        return Unit.fitting([peak(run[axis]) for run in self.runs], base)

    def plot(self, axes: Axes, curve: Callable[[xr.Dataset], tuple[Any, Any]], **style: Any) -> None:
        """Draws each run's curve, in colours that follow the sweep."""
        colours = matplotlib.colormaps["viridis"](np.linspace(0, 0.9, len(self.runs))) if self.keys else [None]
        for run, colour in zip(self.runs, colours):
            x, y = curve(run)
            axes.plot(x, y, color=colour, **({"marker": "o"} if len(x) == 1 else {}) | style)
        axes.grid(True, alpha=0.3)

    def explain_colours(self, axes: Axes) -> None:
        """A legend for a short sweep and a colour bar for a long one."""
        if len(self.labels) > MAX_LEGEND_ENTRIES:
            colours = ScalarMappable(Normalize(0, (len(self.runs) - 1) / 0.9), "viridis")
            bar = axes.figure.colorbar(colours, ax=axes, label=literal(self.keys), boundaries=range(len(self.runs)))
            bar.set_ticks(self.ticks(), labels=[literal(self.labels[k]) for k in self.ticks()])
        elif self.keys:
            labels, title = [literal(label) for label in self.labels], literal(self.keys)
            axes.legend(axes.lines[: len(labels)], labels, title=title, loc="upper left", bbox_to_anchor=(1.02, 1))

    def ticks(self) -> list[int]:
        return list(range(0, len(self.runs), -(-len(self.runs) // MAX_TICKS)))


def kind_of(monitor: xr.Dataset) -> str:
    """The monitor's type, by what it holds; empty if an unfinished run has not written it."""
    marks = {"energy": "energy", "q": "resonances", "intensity": "far_field", "forward": "mode", "flux": "flux"}
    marks |= {"time": "probe", "frequency": "dft"}
    return next((kind for name, kind in marks.items() if name in monitor.variables), "")


def can_overlay(monitor: xr.Dataset) -> bool:
    return kind_of(monitor) not in ("", "dft")


def draw(name: str, series: Series) -> Figure | None:
    drawers = {
        "probe": _draw_scan if series.keys else _draw_probe,
        "energy": _draw_energy,
        "flux": _draw_flux,
        "mode": _draw_mode,
        "resonances": _draw_resonances,
        "far_field": _draw_far_field,
        "dft": _draw_maps,
    }
    kind = kind_of(series.runs[0])
    return drawers[kind](name, series) if kind and series.runs[0].sizes.get("time") != 0 else None


def _draw_probe(name: str, series: Series) -> Figure:
    probe, unit = series.runs[0], series.unit("time", "s")
    figure, panels = new_figure(f"Probe {name}", len(probe.data_vars), panel=(7.5, 2.4), sharex=True)
    for axes, trace in zip(panels, probe.data_vars.values()):
        axes.plot(unit(probe["time"].values + trace.attrs.get("time_offset", 0)), trace.values, linewidth=1)
        axes.set(ylabel=quantity_label(trace), xmargin=0)
        axes.grid(True, alpha=0.3)
    panels[-1].set_xlabel(unit.label("time"))
    return figure


def _draw_scan(name: str, series: Series) -> Figure:
    """A B-scan: each point's trace is a column, with time running down."""
    unit = series.unit("time", "s")
    longest = max((run["time"].values for run in series.runs), key=lambda times: float(times[-1]))
    times = np.linspace(0, longest[-1], min(max(len(longest), 2), MAX_SCAN_SAMPLES))
    components = [str(c) for c in series.runs[0].data_vars if all(c in run for run in series.runs)]
    figure, panels = new_figure(f"Probe {name}", len(components), panel=(7.5, 4.5))
    for axes, component in zip(panels, components):
        scan = np.column_stack([np.interp(times, run["time"], run[component], right=np.nan) for run in series.runs])
        # The direct wave is far stronger than the echoes, so it is allowed to saturate.
        limit = float(np.nanpercentile(np.abs(scan), 95)) or peak(scan) or 1.0
        extent = (-0.5, len(series.runs) - 0.5, unit(times)[-1] or 1, 0)
        image = axes.imshow(scan, extent=extent, aspect="auto", interpolation="nearest", cmap=DIVERGING)
        image.set_clim(-limit, limit)
        figure.colorbar(image, ax=axes, label=quantity_label(series.runs[0][component]), extend="both")
        axes.set_xticks(series.ticks(), [literal(series.labels[k]) for k in series.ticks()])
        axes.set(xlabel=literal(series.keys), ylabel=unit.label("time"))
    return figure


def _draw_energy(name: str, series: Series) -> Figure:
    unit = series.unit("time", "s")
    figure, (axes,) = new_figure(f"Energy {name}")
    series.plot(axes, lambda run: (unit(run["time"]), run["energy"]))
    highest = max(peak(run["energy"]) for run in series.runs)
    if any(0 < run["energy"].values[-1] < 0.01 * highest for run in series.runs):
        lowest_end = min(run["energy"].values[-1] for run in series.runs)
        axes.set(yscale="log", ylim=(max(lowest_end, 1e-30 * highest) / 10, 3 * highest))
    else:
        axes.set_ylim(0, 1.1 * highest or 1)
    axes.set(xlabel=unit.label("time"), ylabel=quantity_label(series.runs[0]["energy"]), xmargin=0)
    series.explain_colours(axes)
    return figure


def _draw_spectra(title: str, series: Series, curves: dict[str, Curve], sharey: bool = False) -> Figure:
    """A panel for each labelled quantity, against frequency."""
    unit = series.unit("frequency", "Hz")
    figure, panels = new_figure(
        title, len(curves), panel=(7.5, 4 if len(curves) == 1 else 2.8), sharex=True, sharey=sharey
    )
    ordered = Series([run.sortby("frequency") for run in series.runs], series.labels, series.keys)
    for axes, (label, curve) in zip(panels, curves.items()):
        ordered.plot(axes, lambda run: (unit(run["frequency"]), curve(run)))  # noqa: B023 (called at once)
        axes.set_ylabel(label)
    panels[-1].set_xlabel(unit.label("frequency"))
    series.explain_colours(panels[0])
    return figure


def _draw_flux(name: str, series: Series) -> Figure:
    curves: dict[str, Curve] = {quantity_label(series.runs[0]["flux"]): lambda run: run["flux"]}
    if all("incident" in run for run in series.runs):
        curves["flux / incident (SI)"] = lambda run: run["flux"] / run["incident"]
    return _draw_spectra(f"Flux {name}", series, curves)


def _draw_mode(name: str, series: Series) -> Figure:
    def power(direction: str, mode: int) -> Curve:
        return lambda run: abs(run[direction].isel(mode=mode)) ** 2

    modes = range(min(run.sizes["mode"] for run in series.runs))
    curves = {f"|{way}|², mode {mode}": power(way, mode) for mode in modes for way in ("forward", "backward")}
    return _draw_spectra(f"Power in the modes at {name}", series, curves, sharey=True)


def _draw_resonances(name: str, series: Series) -> Figure:
    unit = series.unit("frequency", "Hz")
    figure, panels = new_figure(f"Resonances {name}", 2, panel=(7.5, 2.6), sharex=True)
    for axes, quantity in zip(panels, ("q", "amplitude")):
        series.plot(axes, lambda run: (unit(run["frequency"]), abs(run[quantity])), marker="o", linestyle="")  # noqa: B023
        axes.set_ylabel("|Q|" if quantity == "q" else quantity_label(series.runs[0][quantity]))
        if any(peak(run[quantity]) for run in series.runs):
            axes.set_yscale("log")
    if not any(run["frequency"].size for run in series.runs):
        panels[0].set_title("none was found", fontsize="medium")
    panels[-1].set_xlabel(unit.label("frequency"))
    series.explain_colours(panels[0])
    return figure


def _some_frequencies(monitor: xr.Dataset) -> Array:
    """The indices of all frequencies, or of a few well inside the band, where the source is strong."""
    count = monitor.sizes["frequency"]
    if count <= MAX_FREQUENCIES:
        return np.arange(count)
    return np.linspace(0, count - 1, MAX_FREQUENCIES + 2)[1:-1].round().astype(int)


def _polar_cuts(intensity: xr.DataArray) -> dict[str, tuple[Array, Array]]:
    """Angles and values by caption: the whole pattern in 2D, and in 3D a cone about z and a plane through z."""
    if "angle" in intensity.dims:
        return {"": (intensity["angle"].values, intensity.values)}
    theta, phi = intensity["theta"].values, intensity["phi"].values
    values = intensity.transpose("theta", "phi").values
    equator = np.abs(theta - np.pi / 2).argmin()
    plane = theta, values[:, 0]
    for opposite in np.flatnonzero(np.isclose(np.cos(phi - phi[0]), -1))[:1]:
        plane = np.append(theta, 2 * np.pi - theta[::-1]), np.append(values[:, 0], values[::-1, opposite])
    return {
        f"over φ at θ = {np.degrees(theta[equator]):.4g}°": (phi, values[equator]),
        f"over θ at φ = {np.degrees(phi[0]):.4g}°": plane,
    }


def _draw_far_field(name: str, series: Series) -> Figure:
    first, unit = series.runs[0], series.unit("frequency", "Hz")
    frequencies = first["frequency"].values[_some_frequencies(first)]

    def cuts(run: xr.Dataset, frequency: float) -> dict[str, tuple[Array, Array]]:
        return _polar_cuts(run["intensity"].isel(frequency=np.abs(run["frequency"].values - frequency).argmin()))

    cells = [(row, frequency) for row in range(len(cuts(first, 0))) for frequency in frequencies]
    title = f"Far field {name}: {quantity_label(first['intensity'])}"
    figure, panels = new_figure(title, len(cuts(first, 0)), len(frequencies), (4.4, 4.8), subplot_kw={"polar": True})
    for axes, (row, frequency) in zip(panels, cells):
        series.plot(axes, lambda run: list(cuts(run, frequency).values())[row])  # noqa: B023
        axes.set_title(f"{unit.text(frequency)} {list(cuts(first, 0))[row]}", fontsize="medium")
        axes.set_ylim(bottom=0)
        axes.set_yticks(ticks := np.array([0.5, 1]) * axes.get_ylim()[1], [f"{tick:.2g}" for tick in ticks])
        if row == 1:
            axes.set(theta_zero_location="N", theta_direction=-1)
    series.explain_colours(panels[len(frequencies) - 1])
    return figure


def _draw_maps(name: str, series: Series) -> Figure:
    monitor, unit = series.runs[0], series.unit("frequency", "Hz")
    maps = [
        data.rename({axis: str(axis)[0] for axis in data.dims if "_" in str(axis)})
        for data in monitor.data_vars.values()
    ]
    if not any(map(space.space_axes, maps)):
        curves = {f"|{quantity_label(data)}|": lambda run, c=data.name: abs(run[c]).values.ravel() for data in maps}
        return _draw_spectra(f"Spectrum {name}", series, dict(curves))
    chosen = _some_frequencies(monitor)
    views = [view for data in maps for cut in range(len(space.views(data))) for view in _cuts(data, cut, chosen)]
    size = space.panel_size(views, 5)
    figure, panels = new_figure(f"Field map {name}: real part", len(views) // len(chosen), len(chosen), size)
    for axes, view in zip(panels, views):
        space.show_signed(axes, view.real, peak(view), quantity_label(view))
        space.outline(axes, view, series.materials)
        caption = [unit.text(float(view["frequency"])), space.position(view)]
        axes.set_title(", ".join(filter(None, caption)), fontsize="medium")
    return figure


def _cuts(data: xr.DataArray, cut: int, frequencies: Array) -> list[xr.DataArray]:
    return [space.views(data.isel(frequency=k))[cut].load() for k in frequencies]
