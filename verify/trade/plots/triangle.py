"""The price triangle p ≤ q, with a distribution's regions of expected GFT and of feedback.

Regions carry their row numbers in the table, so colour is never the only signal.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from algorithms.trade.regions import Box, Region, Table, is_informative
from gamecert.report.plotting import INK, PALETTE, new_figure, save

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_LABELS = 50
"""With more regions than this, their numbers would not fit."""

MAX_KEYS = 12


def triangle_figure(table: Table) -> "Figure":
    """Expected GFT on the left and two-bit feedback on the right."""
    with new_figure(1, 2, (10.4, 5.3)) as (figure, (left, right)):
        _draw_gft(left, table)
        _draw_feedback(right, table)
        for axes in (left, right):
            _frame(axes, table)
    return figure


def plot_table(table: Table, path: str | PathLike[str]) -> None:
    """Save `triangle_figure` as PNG, SVG or PDF."""
    save(triangle_figure(table), Path(path))


def _draw_gft(axes: "Axes", table: Table) -> None:
    name, limits = table.family.parameter, table.family.limits
    middle = sum(limits) / 2 if limits else 0
    values = [min(max(region.value.at(middle), 0), 1) for region in table.gft]
    top = max(values) or 1
    _fill(axes, table.gft, PALETTE[0], [0.7 * float(value / top) for value in values])
    shade = f" at {name} = {_clip(str(middle))}" if name else ""
    axes.set_title(f"Expected gain from trade (stronger colour: more{shade})", pad=12)
    keys = [f"{row}:  {_clip(str(region.value))}" for row, region in enumerate(table.gft, 1)]
    if len(keys) > MAX_KEYS:
        keys = [*keys[:3], "…", keys[-1]] if len(keys) <= MAX_LABELS else [f"{len(keys):,} regions"]
    axes.text(0.58, 0.02, "\n".join(keys), fontsize=9, linespacing=1.4, va="bottom")


def _draw_feedback(axes: "Axes", table: Table) -> None:
    informative = [is_informative(region.value) for region in table.feedback]
    _fill(axes, table.feedback, PALETTE[4], [0.3 * flag for flag in informative], hatch="////")
    axes.set_title("Regions with one law of two-bit feedback", pad=12)
    notes = [f"hatched: the law depends on {_clip(table.family.parameter or '')}"] * any(
        informative
    )
    notes += ["×  valuations that can trade", "A box holds its left and top edges."]
    axes.text(0.42, 0.02, "\n".join(notes), fontsize=9, linespacing=1.4, va="bottom")


def _fill(
    axes: "Axes",
    regions: Sequence[Region[Any]],
    colour: str,
    strengths: Sequence[float],
    hatch: str | None = None,
) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba

    labelled = len(regions) <= MAX_LABELS
    faces: dict[bool, list[tuple[list[tuple[float, float]], Any]]] = {False: [], True: []}
    for row, (region, strength) in enumerate(zip(regions, strengths, strict=True), 1):
        for box in region.boxes:
            corners, label = _corners(box), str(row) * labelled
            if len(corners) > 2:
                faces[strength > 0].append((corners, to_rgba(colour, strength)))
                x, y = (sum(axis) / len(corners) for axis in zip(*corners, strict=True))
                if label:
                    axes.text(x, y, label, ha="center", va="center", fontsize=8)
            else:  # A single price on the diagonal can be a region of its own.
                face = to_rgba(colour, strength)
                axes.plot(*corners[0], "o", mfc=face, mec=INK, mew=0.7, ms=9, clip_on=False)
                if label:
                    axes.annotate(label, corners[0], (7, -12), textcoords="offset points", size=8)
    for coloured, group in faces.items():
        polygons, colours = [corners for corners, _ in group], [face for _, face in group]
        if coloured and hatch:  # A hatch takes the colour of its edge.
            axes.add_collection(PolyCollection(polygons, fc="none", ec=colour, lw=0, hatch=hatch))
        width = 0.6 if labelled else 0.1
        axes.add_collection(PolyCollection(polygons, fc=colours, ec=INK, lw=width))


def _corners(box: Box) -> list[tuple[float, float]]:
    """The box, cut by the diagonal."""
    (left, right, _), (bottom, top, _) = box
    ring = [(left, bottom), (min(right, bottom), bottom), (right, max(right, bottom))]
    return [(float(p), float(q)) for p, q in dict.fromkeys([*ring, (right, top), (left, top)])]


def _frame(axes: "Axes", table: Table) -> None:
    sellers, buyers, _ = zip(*table.family.atoms, strict=True)
    size = 5 if len(sellers) <= MAX_LABELS else 2
    points = [(float(s), float(b)) for s, b, _ in table.family.atoms if s <= b]
    if points:
        axes.plot(*zip(*points, strict=True), "x", c=INK, ms=size, mew=size / 5, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
    axes.set(xlabel="p, the seller's price", ylabel="q, the buyer's price")
    for axis, values in ((axes.xaxis, sellers), (axes.yaxis, buyers)):
        ticks = sorted({Fraction(0), Fraction(1), *values})
        gap = min(high - low for low, high in pairwise(ticks))
        if gap >= Fraction(1, 13) and max(tick.denominator for tick in ticks) <= 100:
            axis.set_ticks(list(map(float, ticks)), list(map(str, ticks)))


def _clip(text: str) -> str:
    return text if len(text) <= 28 else text[:27] + "…"
