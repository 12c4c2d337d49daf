"""The picture of a run's time a step."""

import csv
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from fdtd.plot.style import Unit, new_figure


def draw(table: Path) -> Figure | None:
    if not table.is_file():
        return None
    lines = table.read_text().split("\n")[:-1]  # a live run's last line may be unfinished
    batches = [(int(row["first_step"]), int(row["steps"]), float(row["seconds"])) for row in csv.DictReader(lines)]
    if not batches:
        return None
    first, steps, seconds = np.transpose(batches)
    per_step = seconds / steps
    median = float(np.median(per_step))
    unit = Unit.fitting(median, "s")

    figure, (axes,) = new_figure("Time a step")
    axes.step([*first, first[-1] + steps[-1]], unit(np.append(per_step, per_step[-1])), where="post", linewidth=1)
    axes.axhline(median / unit.factor, color="0.3", linestyle="--", linewidth=1, label=f"median {unit.text(median)}")
    axes.set(xlabel="step", ylabel=unit.label("time a step"), ylim=(0, 1.15 * unit(per_step).max() or 1), xmargin=0)
    axes.legend(loc="lower right")
    return figure
