"""Usage: python3 scripts/draw_kernels.py

Draws the pictures of docs/kernels.md: on the left a block's samples, and on the right the way that they travel.
"""

from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrow, Rectangle

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
COLUMNS, ROWS = 14, 10
BLOCK, HALO, READ, WRITTEN = "#c6dbef", "#fdd0a2", "#2171b5", "#d94801"
RIMS = ["#fd8d3c", "#fdae6b", "#fdd0a2"]


def draw_samples(axes: Axes, colour_of: Callable[[int, int], str], caption: str) -> None:
    for i in range(COLUMNS):
        for j in range(ROWS):
            axes.add_patch(Rectangle((i - 0.5, j - 0.5), 1, 1, facecolor=colour_of(i, j), edgecolor="0.75", lw=0.5))
    axes.text((COLUMNS - 1) / 2, -1, caption, ha="center", va="top")
    axes.set(xlim=(-1, COLUMNS), ylim=(-3, ROWS), aspect="equal")


def draw_block(axes: Axes, caption: str, has_halo: bool = False) -> None:
    """A block of 8 x 4 threads, and the three values of Ez that one of them reads."""

    def colour_of(i: int, j: int) -> str:
        if 3 <= i < 11 and 3 <= j < 7:
            return BLOCK
        is_halo = (i == 11 and 3 <= j < 7) or (j == 7 and 3 <= i < 11)
        return HALO if has_halo and is_halo else "white"

    draw_samples(axes, colour_of, caption)
    axes.plot([10, 10, 11], [7, 6, 6], "o-", color=READ, markersize=5)


def draw_arrow(axes: Axes, start: float, end: float, y: float, values: float, colour: str) -> None:
    """It is as thick as the values that it carries for each sample."""
    width = 0.07 * values
    shape = {"width": width, "head_width": width + 0.12, "head_length": 0.16, "length_includes_head": True}
    axes.add_patch(FancyArrow(start, y, end - start, 0, color=colour, lw=0, **shape))


def draw_stations(axes: Axes, names: list[str], is_tall: list[bool]) -> list[float]:
    """Boxes 1.4 wide, from left to right. Returns their left edges."""
    edges = [8.6 * k / (len(names) - 1) for k in range(len(names))]
    for x, name, tall in zip(edges, names, is_tall, strict=True):
        bottom = 0 if tall else 1.7
        axes.add_patch(Rectangle((x, bottom), 1.4, 3 - bottom, facecolor="0.94", edgecolor="0.4"))
        axes.text(x + 0.7, (bottom + 3) / 2, name, ha="center", va="center")
    axes.set(xlim=(-0.1, 10.1), ylim=(-0.9, 3.2))
    return edges


def draw_half_step(axes: Axes, stops: list[str], loads: list[tuple[float, str]]) -> None:
    """Ez passes the `stops` between the caches and the registers. Hx and Hy go straight there and back."""
    edges = draw_stations(
        axes, ["main\nmemory", "caches", *stops, "registers"], [True, True, *[False] * len(stops), True]
    )
    for start, end, (values, label) in zip(edges[:-1], edges[1:], loads, strict=True):
        draw_arrow(axes, start + 1.4, end, 2.2, values, READ)
        axes.text((start + 1.4 + end) / 2, 2.45, label, ha="center", va="bottom")
    for start, end in ((edges[0] + 1.4, edges[1]), (edges[1] + 1.4, edges[-1])):
        draw_arrow(axes, start, end, 0.95, 2, READ)
        draw_arrow(axes, end, start, 0.45, 2, WRITTEN)
        axes.text((start + end) / 2, 1.15, "Hx, Hy", ha="center", va="bottom")
    axes.text(5, -0.3, "values moved for each sample, in the first half of every step", ha="center", va="top")


def draw_global(samples: Axes, traffic: Axes) -> None:
    draw_block(samples, "a block of 8 × 4 threads, and\nthe Ez that one of them loads")
    draw_half_step(traffic, [], [(1, "1 Ez"), (3, "3 Ez")])


def draw_shared(samples: Axes, traffic: Axes) -> None:
    draw_block(samples, "the tile of Ez (blue)\nand its halo (orange)", has_halo=True)
    draw_half_step(traffic, ["shared\nmemory"], [(1, "1 Ez"), (1.4, "1 Ez\n+ halo"), (3, "3 Ez")])


def draw_texture(samples: Axes, traffic: Axes) -> None:
    draw_block(samples, "Ez as an image, fetched\nby two coordinates")
    for x, y, label, side in (
        (9.5, 6, "(i, j)", "right"),
        (9.5, 7, "(i, j + 1)", "right"),
        (11.2, 5, "(i + 1, j)", "center"),
    ):
        samples.text(x, y, label, ha=side, va="center")
    draw_half_step(traffic, ["texture\nunit"], [(1, "1 Ez"), (3, "3 Ez"), (3, "3 Ez")])


def draw_blocked(samples: Axes, traffic: Axes) -> None:
    def colour_of(i: int, j: int) -> str:
        layer = min(i, j, COLUMNS - 1 - i, ROWS - 1 - j)
        return RIMS[layer] if layer < len(RIMS) else BLOCK

    draw_samples(samples, colour_of, "a tile: steps 1, 2 and 3 each spoil\na layer, and the middle is stored")
    for layer in range(len(RIMS)):
        samples.text(layer, 5, str(layer + 1), ha="center", va="center")
    _, chip = draw_stations(traffic, ["main\nmemory", "the chip:\nall the\nsteps of\na pass"], [True, True])
    for start, end, y, values, colour, label in (
        (1.4, chip, 2.1, 4, READ, "Ez, Hx, Hy of the whole tile"),
        (chip, 1.4, 0.7, 3, WRITTEN, "Ez, Hx, Hy of its middle"),
    ):
        draw_arrow(traffic, start, end, y, values, colour)
        traffic.text(5, y + 0.25, label, ha="center", va="bottom")
    traffic.text(5, -0.3, "moved once for a whole pass of many steps", ha="center", va="top")


if __name__ == "__main__":
    for draw in (draw_global, draw_shared, draw_texture, draw_blocked):
        figure = Figure(figsize=(9, 2.7), layout="constrained")
        panels = figure.subplots(1, 2, width_ratios=[1, 2.2])
        for panel in panels:
            panel.set_axis_off()
        draw(*panels)
        figure.savefig(IMAGES / f"kernel_{draw.__name__.removeprefix('draw_')}.png", dpi=90)
