"""Polar pictures of far fields."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from fdtd.plot.series import Series, some_frequencies
from fdtd.plot.style import Array, new_figure, quantity_label


def _closed(angles: Array, values: Array) -> tuple[Array, Array]:
    """Joins the ends of a pattern that goes all the way round."""
    if len(angles) > 2 and np.isclose(2 * angles[-1] - angles[-2], angles[0] + 2 * np.pi):
        return np.append(angles, angles[0] + 2 * np.pi), np.append(values, values[0])
    return angles, values


def _polar_cuts(intensity: xr.DataArray) -> dict[str, tuple[Array, Array]]:
    """Angles and values by caption: the whole pattern in 2D, and in 3D a cone about z and a plane through z."""
    if "angle" in intensity.dims:
        return {"": _closed(intensity["angle"].values, intensity.values)}
    theta, phi = intensity["theta"].values, intensity["phi"].values
    values = intensity.transpose("theta", "phi").values
    equator = np.abs(theta - np.pi / 2).argmin()
    plane = theta, values[:, 0]
    for opposite in np.flatnonzero(np.isclose(np.cos(phi - phi[0]), -1))[:1]:
        plane = np.append(theta, 2 * np.pi - theta[::-1]), np.append(values[:, 0], values[::-1, opposite])
    return {
        f"over φ at θ = {np.degrees(theta[equator]):.4g}°": _closed(phi, values[equator]),
        f"over θ at φ = {np.degrees(phi[0]):.4g}°": plane,
    }


def draw(name: str, series: Series) -> Figure:
    first, unit = series.runs[0], series.unit("frequency", "Hz")
    frequencies = first["frequency"].values[some_frequencies(first)]

    def cuts(run: xr.Dataset, frequency: float) -> dict[str, tuple[Array, Array]]:
        return _polar_cuts(run["intensity"].isel(frequency=np.abs(run["frequency"].values - frequency).argmin()))

    cells = [(row, frequency) for row in range(len(cuts(first, 0))) for frequency in frequencies]
    title = f"Far field {name}: {quantity_label(first['intensity'])}"
    figure, panels = new_figure(
        title, len(cuts(first, 0)), len(frequencies), (6 if series.keys else 4.4, 4.8), subplot_kw={"polar": True}
    )
    for axes, (row, frequency) in zip(panels, cells):
        series.plot(axes, lambda run: list(cuts(run, frequency).values())[row])  # noqa: B023
        axes.set_title(f"{unit.text(frequency)} {list(cuts(first, 0))[row]}", fontsize="medium")
        axes.set_ylim(bottom=0)
        axes.set_yticks(ticks := np.array([0.5, 1]) * axes.get_ylim()[1], [f"{tick:.2g}" for tick in ticks])
        if row == 1:
            axes.set(theta_zero_location="N", theta_direction=-1)
    series.explain_colours(panels[len(frequencies) - 1])
    return figure
