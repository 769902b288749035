"""The best and worst WRaE of a market as α runs from 0 to 1, against the paper's bounds."""

from dataclasses import replace
from fractions import Fraction
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from algorithms.market.guarantees import Scope, independent_bound, scope, symmetric_bound
from algorithms.market.model import Market
from algorithms.market.phases import PhaseDiagram, Piece
from gamecert.core.errors import LimitReached
from gamecert.report.plotting import INK, PALETTE, new_figure, save

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Place: TypeAlias = tuple[Fraction, float]

CAPTION = (
    "Welfare regret at equilibrium (WRaE). "
    "A filled dot belongs to its piece, and a hollow one does not."
)
_MARKED_PIECES = 16


def plot_phases(market: Market, diagram: PhaseDiagram, path: Path | str) -> None:
    """Write the figure as PNG, SVG or PDF, by the suffix."""
    save(phase_figure(market, diagram), path)


def phase_figure(market: Market, diagram: PhaseDiagram) -> "Figure":
    """A filled dot is an end that belongs to its piece, and a hollow one an end that does not."""
    highest = max(piece.worst_wrae or 0 for piece in diagram.pieces)
    if highest > 10**300:
        raise LimitReached("a WRaE above 1e300 cannot be drawn")
    standing = scope(replace(market, alpha=0))
    # A bound far above the curves flattens them, so they get a second panel to themselves.
    panels = 2 if not standing.violations and 0 < 8 * highest < standing.buyers else 1
    with new_figure(panels, size=(7.0, 2.2 + 2 * panels), sharex=True) as (figure, every):
        for axes in every:
            _curves(axes, diagram)
        if not standing.violations:
            _bound(every[0], standing)
        for axes, label in zip(every, ("WRaE", "WRaE, enlarged"), strict=False):
            top = axes.get_ylim()[1]
            axes.set(xlim=(-0.02, 1.02), ylim=(-0.04 * top, top), ylabel=label)
            axes.grid(axis="y")
        every[-1].set(xlabel="α, the share of net externality that a buyer pays")
        figure.legend(*every[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def _curves(axes: "Axes", diagram: PhaseDiagram) -> None:
    pieces = diagram.pieces
    faces: dict[Place, str] = {}
    worst = [(piece, piece.worst_wrae) for piece in pieces]
    _steps(axes, worst, "worst WRaE", PALETTE[1], 4.0, faces)
    best = [(piece, piece.best_wrae) for piece in pieces]
    _steps(axes, best, "best WRaE", PALETTE[0], 1.6, faces)
    for number, piece in enumerate(piece for piece in pieces if not piece.count):
        label = "no pure equilibrium" if number == 0 else None
        ends = float(piece.start), float(piece.end)
        axes.axvspan(*ends, color=INK, alpha=0.1, linewidth=0, label=label)


def _steps(
    axes: "Axes",
    levels: list[tuple[Piece, Fraction | None]],
    label: str,
    colour: str,
    width: float,
    faces: dict[Place, str],
) -> None:
    """`faces` keeps the colour of each filled dot, which shows through a hollow one above it."""
    drawn = [(piece, float(level)) for piece, level in levels if level is not None]
    xs = [x for piece, _ in drawn for x in (float(piece.start), float(piece.end), nan)]
    ys = [y for _, level in drawn for y in (level, level, nan)]
    axes.plot(xs, ys, color=colour, linewidth=width, zorder=1.9, label=label, solid_capstyle="butt")
    places = []
    for piece, level in drawn:
        if len(levels) <= _MARKED_PIECES or piece.start == piece.end:
            for end, closed in zip((piece.start, piece.end), piece.closed, strict=True):
                places.append((end, level))
                if closed:
                    faces[end, level] = colour
    places.sort(key=lambda place: place in faces)
    size = 3 + 1.4 * width if len(levels) <= _MARKED_PIECES else 1.5 * width
    axes.scatter(
        [float(end) for end, _ in places],
        [level for _, level in places],
        s=size**2,
        facecolors=[faces.get(place, "white") for place in places],
        edgecolors=colour,
        zorder=2,
    )


def _bound(axes: "Axes", standing: Scope) -> None:
    if standing.independent:
        ends = [independent_bound(standing.buyers, alpha) for alpha in (0, 1)]
        axes.plot([0, 1], ends, "--", color=INK, linewidth=1, label="Theorem 2: worst ≤ n(1 − α)")
        return
    half = float(symmetric_bound(standing.buyers))
    if standing.symmetric:
        axes.plot([0, 1], [half, half], "--", color=INK, linewidth=1, label="Theorem 8: best ≤ n/2")
    else:
        axes.plot([0.5], [half], "v", color=INK, label="Theorem 8: best ≤ n/2 at α = 1/2")
