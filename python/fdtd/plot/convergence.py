"""The pictures of a convergence study, from the rows of its converge.csv."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from fdtd.plot.style import Array, Axes, Unit, literal, new_figure
from fdtd.program import ConfigError

Row = Mapping[str, str]

FACTOR_PREFIX = "factor_"
MAX_QUANTITIES = 8  # in one picture


class _Quantity:
    """One result of a monitor: a number, or a curve over time or frequency."""

    def __init__(self, rows: Sequence[Row]) -> None:
        def column(key: str) -> Array:
            return np.array([float(row[key] or "nan") for row in rows])

        first = rows[0]
        keys = [key for key in first if key.startswith(FACTOR_PREFIX)]
        self.label = first["quantity"] + ("" if first["units"] in ("", "1") else f" ({first['units']})")
        self.axis, self.trend, self.order = first["axis"], first["trend"], first["order"]
        self.factors = np.array([float(key.removeprefix(FACTOR_PREFIX)) for key in keys])
        self.results = np.array([column(key) for key in keys])
        self.at, self.value, self.error = column("at"), column("value"), column("error")

    @property
    def estimate_label(self) -> str:
        return "extrapolated, with its error" if self.trend == "steady" else "finest, with its error"

    def draw_values(self, axes: Axes) -> None:
        if len(self.at) == 1:
            self._draw_number(axes)
        else:
            self._draw_curves(axes)
        axes.set_ylabel(literal(self.label))
        axes.grid(True, alpha=0.3)
        axes.legend(fontsize="small")

    def _draw_number(self, axes: Axes) -> None:
        axes.plot(1 / self.factors, self.results[:, 0], "o-", label="runs")
        if self.trend != "unsettled":
            axes.errorbar(0, self.value, self.error, fmt="s", color="black", capsize=4, label=self.estimate_label)
        axes.set_xlabel("cell, over the config's")

    def _draw_curves(self, axes: Axes) -> None:
        if len(np.unique(self.at)) == len(self.at):
            unit = Unit.fitting(self.at, "s" if self.axis == "time" else "Hz")
            x, label = unit(self.at), unit.label(self.axis)
        else:
            x, label = np.arange(len(self.at)), "point, frequency by frequency"
        colours = matplotlib.colormaps["viridis"](np.linspace(0.85, 0.1, len(self.factors)))
        for factor, result, colour in zip(self.factors, self.results, colours):
            axes.plot(x, result, color=colour, linewidth=1, label=f"factor {factor:g}")
        if self.trend != "unsettled":
            low, high = self.value - self.error, self.value + self.error
            axes.fill_between(x, low, high, color="tab:red", alpha=0.35, linewidth=0, label=self.estimate_label)
        axes.set_xlabel(label)

    def draw_errors(self, axes: Axes) -> None:
        """A steady result's distance from its limit; of any other, the change from each run to the next."""
        is_steady = self.trend == "steady"
        cells = 1 / self.factors if is_steady else 1 / self.factors[1:]
        distances = np.max(np.abs(self.results - self.value if is_steady else np.diff(self.results, axis=0)), axis=1)
        axes.set_title(f"{self.trend}, order {float(self.order):.2f}" if self.order else self.trend, fontsize="medium")
        axes.set_xlabel("cell, over the config's")
        axes.set_ylabel("distance from the extrapolated" if is_steady else "change from the run before")
        if not (distances > 0).any():
            return
        axes.loglog(cells, distances, "o-", label="largest over all points" if len(self.at) > 1 else "runs")
        for order, style in ((1, ":"), (2, "--")):
            ideal = self.factors**-order if is_steady else np.diff(self.factors**-order)
            axes.loglog(cells, distances[-1] * ideal / ideal[-1], style, color="gray", label=f"order {order}")
        axes.set_xticks([], minor=True)
        axes.set_xticks(cells, labels=[f"1/{1 / cell:g}" for cell in cells])
        axes.grid(True, alpha=0.3)
        axes.legend(fontsize="small")


def read(file: Path) -> dict[str, list[list[Row]]]:
    """For each monitor, the rows of each of its quantities."""
    monitors: dict[str, dict[str, list[Row]]] = {}
    with file.open(newline="", encoding="utf-8-sig") as text:
        table = csv.DictReader(text)
        if list(table.fieldnames or ())[:2] != ["monitor", "quantity"]:
            raise ConfigError(f"{file} is not a table that fdtd converge wrote; name the folder of a study")
        for row in table:
            monitors.setdefault(row["monitor"], {}).setdefault(row["quantity"], []).append(row)
    return {monitor: list(quantities.values()) for monitor, quantities in monitors.items()}


def draw(monitor: str, quantities: Sequence[Sequence[Row]]) -> Figure:
    """A row of two panels for each quantity of a monitor."""
    shown = quantities[:MAX_QUANTITIES]
    title = monitor if len(shown) == len(quantities) else f"{monitor} (the first {len(shown)} of {len(quantities)})"
    figure, panels = new_figure(title, rows=len(shown), columns=2, panel=(5.5, 3.2))
    for rows, values, errors in zip(shown, panels[::2], panels[1::2]):
        quantity = _Quantity(rows)
        quantity.draw_values(values)
        quantity.draw_errors(errors)
    return figure
